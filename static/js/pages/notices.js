import { findAll } from "../lib/dom.js";
import { followLobby, goTo, showNotices } from "./lobby-feed.js";

const { awaits, setting: shownSetting } = findAll("[data-awaits]")[0]?.dataset ?? {};

followLobby(
  {
    message: ({ notices, awaited, setting }) => {
      if (notices) showNotices(notices);
      const hasEnded = awaited && !awaited.includes(awaits ?? "");
      const hasChanged = shownSetting && setting && setting !== shownSetting;
      // The same address now leads to the game, shows the real wait, or says what became of it.
      if (awaits && (hasEnded || hasChanged)) goTo(awaits);
    },
    trouble: (isTroubled) => {
      for (const promise of findAll(".wait-status"))
        promise.classList.toggle("offline", isTroubled);
    },
  },
  shownSetting,
);
