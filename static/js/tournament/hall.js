// The pages for a room of tables: the organisers' results, and the projector's.

import { find, findAll, html, pageData } from "../lib/dom.js";
import { randomId } from "../lib/random-id.js";
import { Sections } from "../lib/sections.js";
import { holdMoved } from "../lib/stray-presses.js";
import { joinRoom } from "../net/room.js";
import { ServerTime } from "../net/server-time.js";
import { Presses } from "./presses.js";
import { showTimers } from "./timer.js";

const TICK_MS = 250;
const FONT_PX = { most: 56, least: 14, step: 2 };

const root = find("#tournament");
const sections = new Sections(root);
const serverTime = new ServerTime(Number(root.dataset.now));
const presses = new Presses(root, find("#refusal"), update);
/** @type {Record<string, string>} a teacher's own pupils', by entry. A projector has none. */
const realNames = document.getElementById("real-names") ? pageData("real-names") : {};

/** @param {Record<string, string>} parts */
function update(parts) {
  holdMoved("[data-section] button", () => {
    sections.update(parts);
    showRealNames();
    showTimers(root, serverTime.now());
  });
  presses.markUnanswered();
  fitProjection();
}

function showRealNames() {
  for (const player of findAll("[data-entry]", root)) {
    const name = realNames[`${player.dataset.entry}`];
    if (name && !player.firstElementChild)
      player.replaceChildren(name, " ", html("small", {}, `${player.textContent}`));
  }
}

/** Nobody scrolls a projector, so its text is as large as lets every row be seen. */
function fitProjection() {
  for (const box of findAll(".projected", root)) {
    for (let size = FONT_PX.most; size >= FONT_PX.least; size -= FONT_PX.step) {
      box.style.fontSize = `${size}px`;
      if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) break;
    }
  }
}

// These parts are drawn once for all readers, so their forms come without ids.
for (const id of findAll("[name=form_id]", root)) id.setAttribute("value", randomId(4));
addEventListener("resize", fitProjection);
setInterval(() => showTimers(root, serverTime.now()), TICK_MS);
update({});
joinRoom(
  `${root.dataset.socket}`,
  (/** @type {TournamentMessage} */ message) => message.type === "parts" && update(message.parts),
  { reportsVisibility: true, serverTime },
);
