import { Connection } from "../net/connection.js";

/**
 * The parts of the lobby that have changed. Sections are markup from the server's templates.
 * @typedef {object} LobbyNews
 * @property {string[]} [own_games]
 * @property {string[]} [own_invitations]
 * @property {{url: string, text: string}[]} [notices]
 * @property {string} [mine]
 * @property {string} [invitations]
 * @property {string} [games]
 * @property {string} [players]
 */

let isLeaving = false;
document.addEventListener("submit", () => {
  isLeaving = true;
});

/** @param {import("../net/connection.js").Listener<LobbyNews>} listener */
export function followLobby(listener) {
  const path = `/ws/lobby/?page=${encodeURIComponent(location.pathname)}`;
  new Connection(() => path, listener);
}

/**
 * Does nothing once a form is on its way, since the news is then that form's own doing.
 * @param {string} url
 */
export function goTo(url) {
  if (!isLeaving) location.assign(url);
}
