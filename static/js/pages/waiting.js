import { find } from "../lib/dom.js";
import { goToUnlessSubmitting } from "../lib/go-to.js";
import { subscribeToLobby } from "./lobby-socket.js";
import { updateSections } from "./sections.js";

const shownSetting = find("[data-setting]").dataset.setting;
/** @type {Partial<OwnView>} */
const latest = { setting: shownSetting };

subscribeToLobby(
  {
    onMessage: (update) => {
      updateSections(update);
      const { setting, paired } = Object.assign(latest, update);
      if (paired || setting === shownSetting) return;
      // Not to the game, where a tab that nobody looks at would count as the player.
      goToUnlessSubmitting(setting ? location.pathname : "/");
    },
  },
  shownSetting,
);
