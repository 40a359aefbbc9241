import { notify, setTitleAlert } from "../lib/notifications.js";
import { playSound } from "../lib/sounds.js";
import { holdMoved } from "../lib/stray-presses.js";
import { Connection } from "../net/connection.js";
import { updateInbox } from "./inbox.js";
import { keyOf, showNotices } from "./notice-banners.js";
import { showPlaceOffline, updatePlace } from "./place.js";

/** @typedef {{kind: "turn" | "begun" | "invitation" | "declined", url: string, text: string}} Notice */

/**
 * The parts of the lobby that have changed. Its other fields are sections and live boards, as
 * markup from the server's templates.
 * @typedef {object} LobbyUpdate
 * @property {string} type
 * @property {string[]} [own_games]
 * @property {string[]} [awaited] the addresses of own open invitations, and of the waiting page
 * @property {string | null} [setting] what the player waits for through Play now
 * @property {string | null} [paired] the new game that has ended that wait
 * @property {string} [place] the markup of the bar that shows either
 * @property {Notice[]} [notices]
 * @property {number} [unread] the unread notifications about other pages
 * @property {number} [unread_here] those about this page
 */

/** @type {Set<string> | undefined} */
let seenNotices;

/** @param {Notice[]} notices */
function alertOnNewNotices(notices) {
  // What was already waiting when the page opened raises no alert.
  for (const { kind, url, text } of notices.filter(
    (notice) => seenNotices && !seenNotices.has(keyOf(notice)),
  )) {
    if (kind === "invitation" || kind === "begun") playSound("invitation");
    notify(text, url);
  }
  seenNotices = new Set(notices.map(keyOf));
  setTitleAlert("lobby", notices[0]?.text ?? "");
}

/**
 * Opens the lobby's socket, which keeps the player's place in the queue and alerts them to news.
 * @param {import("../net/connection.js").Listener<LobbyUpdate>} listener
 * @param {string} [setting] the Play now setting that a waiting page shows
 */
export function subscribeToLobby(listener, setting = "") {
  const query = new URLSearchParams({ page: location.pathname, setting, queue: "1" });
  return new Connection(() => `/ws/lobby/?${query}`, {
    ...listener,
    onMessage: (/** @type {LobbyUpdate} */ update) => {
      if (update.notices) alertOnNewNotices(update.notices);
      updateInbox(update);
      // One player's invitation may slide to where another's was.
      holdMoved("[data-section] .rows button", () => {
        if (update.notices) showNotices(update.notices);
        updatePlace(update);
        listener.onMessage(update);
      });
    },
    onOfflineChange: (isOffline) => {
      showPlaceOffline(isOffline);
      listener.onOfflineChange?.(isOffline);
    },
  });
}
