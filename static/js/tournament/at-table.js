// At a tournament's table: keeps the player present in the event, and takes them to their next game.

import { pageData } from "../lib/dom.js";
import { Connection } from "../net/connection.js";

/** Long enough to see how the last game ended. */
const LINGER_MS = 3000;

/** @type {{table: Table}} */
const { table } = pageData("page-data");
let timer = 0;

new Connection(() => `/ws/tournaments/${table.event}/?quiet`, {
  onMessage: (/** @type {{type: string, url: string | null}} */ { type, url }) => {
    if (type !== "game") return;
    clearTimeout(timer);
    if (url && url !== location.pathname) timer = setTimeout(() => location.assign(url), LINGER_MS);
  },
});
