import { showNotices, subscribeToLobby } from "./lobby-feed.js";
import { showOffline, updateSections } from "./sections.js";

subscribeToLobby({
  onMessage: (update) => {
    updateSections(update);
    if (update.notices) showNotices(update.notices);
  },
  onOfflineChange: showOffline,
});
