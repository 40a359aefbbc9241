// A tournament's page, or a pair's: its chat, its parts that change, and the way to the player's table.

import { find, navigationTiming } from "../lib/dom.js";
import { goTo } from "../lib/go-to.js";
import { Sections } from "../lib/sections.js";
import { holdMoved } from "../lib/stray-presses.js";
import { joinRoom } from "../net/room.js";

const root = find("#tournament");
const sections = new Sections(root);

// Or Back, from a table, would lead straight to it again.
const cameBack = navigationTiming()?.type === "back_forward" && sessionStorage.getItem("sent-to");

/** @param {TournamentMessage} message */
function onMessage(message) {
  if (message.type === "parts") {
    holdMoved("[data-section] button", () => sections.update(message.parts));
  } else if (message.type === "game" && message.url && message.url !== cameBack) {
    sessionStorage.setItem("sent-to", message.url);
    goTo(message.url);
  }
}

joinRoom(`${root.dataset.socket}`, onMessage, { reportsVisibility: true });
