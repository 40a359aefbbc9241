// Keeps the sections and the live boards of the lobby's pages fresh.

import { find, findAll } from "../lib/dom.js";
import { Sections } from "../lib/sections.js";
import { showReplay } from "./replaying.js";

const lobby = find("#lobby");
const sections = new Sections(lobby);

/** @param {Record<string, unknown>} update */
export function updateSections(update) {
  sections.update(update);
  showReplay(findAll("[data-replay]", lobby)[0]);
}

showReplay(findAll("[data-replay]", lobby)[0]);
