import { callInTitle, notify } from "../lib/attention.js";
import { sound } from "../lib/sounds.js";
import { Connection } from "../net/connection.js";

/** @typedef {{kind: "turn" | "invitation", url: string, text: string}} Notice */

/**
 * The parts of the lobby that have changed. Sections are markup from the server's templates.
 * @typedef {object} LobbyNews
 * @property {string} type
 * @property {string[]} [own_games]
 * @property {string[]} [awaited] the addresses of own open invitations, and of the waiting page
 * @property {Notice[]} [notices]
 * @property {string} [mine]
 * @property {string} [settings]
 * @property {string} [invitations]
 * @property {string} [games]
 * @property {string} [players]
 */

let isLeaving = false;
addEventListener("submit", (event) => {
  isLeaving = !event.defaultPrevented;
});
/** @type {Set<string> | undefined} */
let noticed;

/** @param {Notice[]} notices */
function drawAttention(notices) {
  // What was already waiting when the page opened is no news.
  for (const { kind, url, text } of notices.filter(({ url }) => noticed && !noticed.has(url))) {
    if (kind === "invitation") sound("invitation");
    notify(text, url);
  }
  noticed = new Set(notices.map(({ url }) => url));
  callInTitle("lobby", notices[0]?.text ?? "");
}

/** @param {import("../net/connection.js").Listener<LobbyNews>} listener */
export function followLobby(listener) {
  const path = `/ws/lobby/?page=${encodeURIComponent(location.pathname)}`;
  return new Connection(() => path, {
    ...listener,
    message: (/** @type {LobbyNews} */ news) => {
      if (news.notices) drawAttention(news.notices);
      listener.message(news);
    },
  });
}

/**
 * Does nothing once a form is on its way, since the news is then that form's own doing.
 * @param {string} url
 */
export function goTo(url) {
  if (!isLeaving) location.assign(url);
}
