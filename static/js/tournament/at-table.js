// At a tournament's table: keeps the player present in it, says when it has ended, lets them
// pause in an arena, and takes them to their next game.

import { afterCrowd } from "../lib/crowd.js";
import { find, findAll, pageData } from "../lib/dom.js";
import { goTo } from "../lib/go-to.js";
import { submitInPlace } from "../lib/http.js";
import { Connection } from "../net/connection.js";
import { LINGER_MS } from "../pages/place.js";

/** @type {{table: Table}} */
const { table } = pageData("page-data");
const box = find("#tournament-at-table");
let timer = 0;

/** @param {TournamentMessage} message */
function onMessage(message) {
  if (message.type === "status") {
    for (const part of findAll("[data-shown-if]", box))
      part.hidden = part.dataset.shownIf !== (message.arena ?? message.state);
  } else if (message.type === "game") {
    const { url } = message;
    clearTimeout(timer);
    if (url && url !== location.pathname) timer = setTimeout(() => goTo(url), LINGER_MS);
  }
}

afterCrowd(() => new Connection(() => `/ws/tournaments/${table.event}/?quiet`, { onMessage }));

// Without leaving the table, where a clock may be running. The socket then shows the new status.
box.addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await submitInPlace(/** @type {HTMLFormElement} */ (event.target));
  find(".refusal", box).hidden = response?.type === "opaqueredirect";
});
