import { callInTitle, notify } from "../lib/attention.js";
import { find, html } from "../lib/dom.js";
import { sound } from "../lib/sounds.js";
import { Connection } from "../net/connection.js";

/** @typedef {{kind: "turn" | "invitation" | "declined", url: string, text: string}} Notice */

/**
 * The parts of the lobby that have changed. Sections are markup from the server's templates.
 * @typedef {object} LobbyNews
 * @property {string} type
 * @property {string[]} [own_games]
 * @property {string[]} [awaited] the addresses of own open invitations, and of the waiting page
 * @property {string | null} [setting] what the player waits for through Play now
 * @property {Notice[]} [notices]
 * @property {string} [mine]
 * @property {string} [settings]
 * @property {string} [invitations]
 * @property {string} [games]
 * @property {string} [players]
 */

let isLeaving = false;
addEventListener("submit", (event) => {
  isLeaving ||= !event.defaultPrevented;
});
addEventListener("pageshow", () => {
  isLeaving = false;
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

/**
 * @param {import("../net/connection.js").Listener<LobbyNews>} listener
 * @param {string} [setting] the one that a waiting page shows
 */
export function followLobby(listener, setting = "") {
  const path = `/ws/lobby/?${new URLSearchParams({ page: location.pathname, setting })}`;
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

/** @param {Notice[]} notices */
export function showNotices(notices) {
  const links = notices.map(({ url, text }) => html("a", { href: url }, text));
  find("#notices").replaceChildren(...links);
}
