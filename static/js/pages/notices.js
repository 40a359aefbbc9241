import { findAll } from "../lib/dom.js";
import { navigateTo, showNotices, subscribeToLobby } from "./lobby-feed.js";

const { awaits, setting: shownSetting } = findAll("[data-awaits]")[0]?.dataset ?? {};

subscribeToLobby(
  {
    onMessage: ({ notices, awaited, setting }) => {
      if (notices) showNotices(notices);
      const hasEnded = awaited && !awaited.includes(awaits ?? "");
      const hasChanged = shownSetting && setting && setting !== shownSetting;
      // The same address now leads to the game, shows the real wait, or says what became of it.
      if (awaits && (hasEnded || hasChanged)) navigateTo(awaits);
    },
    onOfflineChange: (isOffline) => {
      for (const status of findAll(".wait-status")) status.classList.toggle("offline", isOffline);
    },
  },
  shownSetting,
);
