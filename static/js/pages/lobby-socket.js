import { findAll } from "../lib/dom.js";
import { holdMoved } from "../lib/stray-presses.js";
import { Connection } from "../net/connection.js";
import { askAboutNicks, showOnline } from "./nicks.js";
import { showNotices } from "./notice-banners.js";
import { updatePlace } from "./place.js";
import { updateUnread } from "./unread.js";

/**
 * The parts of the lobby that have changed. Its other fields are sections and live boards, as
 * markup from the server's templates.
 * @typedef {Partial<OwnView> & {type: string}} LobbyUpdate
 */

/**
 * Opens the lobby's socket, which keeps the player's place in the queue and shows their notices.
 * @param {import("../net/connection.js").Listener<LobbyUpdate>} listener
 * @param {string} [setting] the Play now settings that a waiting page shows
 */
export function subscribeToLobby(listener, setting = "") {
  const query = new URLSearchParams({ page: location.pathname, setting });
  /** @type {Connection<LobbyUpdate>} */
  const connection = new Connection(() => `/ws/lobby/?${query}`, {
    onOpen: () => {
      askAboutNicks((request) => connection.send(request));
      listener.onOpen?.();
    },
    onMessage: (/** @type {LobbyUpdate} */ update) => {
      if (update.type === "online") return showOnline(/** @type {OnlineNicks} */ (update));
      updateUnread(update, (request) => connection.send(request));
      // One player's invitation may slide to where another's was.
      holdMoved("[data-section] .rows button", () => {
        if (update.notices) showNotices(update.notices);
        updatePlace(update);
        listener.onMessage(update);
      });
    },
    onOfflineChange: (isOffline) => {
      for (const part of findAll("#place, .wait-status"))
        part.classList.toggle("offline", isOffline);
      for (const line of findAll("#lobby-offline")) line.hidden = !isOffline;
    },
  });
  return connection;
}
