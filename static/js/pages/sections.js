// Keeps the sections and the live boards of the lobby's pages fresh.

import { find, findAll } from "../lib/dom.js";
import { showReplay } from "./replaying.js";

const BOARD_PREFIX = "board:";

const lobby = find("#lobby");
/** @type {Map<string, string>} each live board's markup, by its game */
const boards = new Map();

/** @param {Record<string, unknown>} update */
export function updateSections(update) {
  for (const section of findAll("[data-section]", lobby)) {
    const markup = update[section.dataset.section ?? ""];
    if (typeof markup === "string") replaceSection(section, markup);
  }
  updateBoards(update);
  decorate();
}

/**
 * Replaces a section's markup, and keeps the focus on the same control.
 * @param {HTMLElement} section
 * @param {string} markup
 */
function replaceSection(section, markup) {
  /** @param {Element | null} control */
  const keyOf = (control) =>
    control?.getAttribute("href") ??
    control?.getAttribute("value") ??
    control?.getAttribute("formaction");
  const focused = section.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = findAll("ul", section)[0]?.scrollTop ?? 0;
  section.innerHTML = markup;
  for (const list of findAll("ul", section)) list.scrollTop = scrolled;
  if (!focused) return;
  findAll(focused.tagName, section)
    .find((control) => keyOf(control) === keyOf(focused))
    ?.focus({ preventScroll: true });
}

/** @param {Record<string, unknown>} update */
function updateBoards(update) {
  const known = new Map(boards);
  boards.clear();
  for (const slot of findAll("[data-board]", lobby)) {
    const game = slot.dataset.board ?? "";
    const fresh = update[BOARD_PREFIX + game];
    const markup = typeof fresh === "string" ? fresh : known.get(game);
    if (markup === undefined) continue;
    boards.set(game, markup);
    if (fresh || !slot.firstChild) slot.innerHTML = markup;
  }
}

function decorate() {
  for (const row of findAll(`[data-user="${lobby.dataset.me}"]`, lobby)) row.classList.add("own");
  showReplay(findAll("[data-replay]", lobby)[0]);
}

decorate();
