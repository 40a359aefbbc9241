import { find, html } from "../lib/dom.js";
import { notify, setTitleAlert } from "../lib/notifications.js";
import { playSound } from "../lib/sounds.js";
import { Connection } from "../net/connection.js";
import { updateInbox } from "./inbox.js";

/** @typedef {{kind: "turn" | "invitation" | "declined", url: string, text: string}} Notice */

/**
 * The parts of the lobby that have changed. Sections are markup from the server's templates.
 * @typedef {object} LobbyUpdate
 * @property {string} type
 * @property {string[]} [own_games]
 * @property {string[]} [awaited] the addresses of own open invitations, and of the waiting page
 * @property {string | null} [setting] what the player waits for through Play now
 * @property {Notice[]} [notices]
 * @property {number} [unread] the unread notifications about other pages
 * @property {number} [unread_here] those about this page
 * @property {string} [mine]
 * @property {string} [settings]
 * @property {string} [invitations]
 * @property {string} [slow_invitations]
 * @property {string} [games]
 * @property {string} [players]
 */

let isSubmitting = false;
addEventListener("submit", (event) => {
  isSubmitting ||= !event.defaultPrevented;
});
addEventListener("pageshow", () => {
  isSubmitting = false;
});
/** @type {Set<string> | undefined} */
let seenNoticeUrls;

/** @param {Notice[]} notices */
function alertOnNewNotices(notices) {
  // What was already waiting when the page opened raises no alert.
  for (const { kind, url, text } of notices.filter(
    ({ url }) => seenNoticeUrls && !seenNoticeUrls.has(url),
  )) {
    if (kind === "invitation") playSound("invitation");
    notify(text, url);
  }
  seenNoticeUrls = new Set(notices.map(({ url }) => url));
  setTitleAlert("lobby", notices[0]?.text ?? "");
}

/**
 * Opens the lobby's socket, and alerts the player to new notices.
 * @param {import("../net/connection.js").Listener<LobbyUpdate>} listener
 * @param {string} [setting] the Play now setting that a waiting page shows
 */
export function subscribeToLobby(listener, setting = "") {
  const path = `/ws/lobby/?${new URLSearchParams({ page: location.pathname, setting })}`;
  return new Connection(() => path, {
    ...listener,
    onMessage: (/** @type {LobbyUpdate} */ update) => {
      if (update.notices) alertOnNewNotices(update.notices);
      updateInbox(update);
      listener.onMessage(update);
    },
  });
}

/**
 * Navigates to a page, unless a form is being submitted: the update then comes from that form,
 * whose response will navigate.
 * @param {string} url
 */
export function navigateTo(url) {
  if (!isSubmitting) location.assign(url);
}

/** @param {Notice[]} notices */
export function showNotices(notices) {
  const links = notices.map(({ url, text }) => html("a", { href: url }, text));
  find("#notices").replaceChildren(...links);
}
