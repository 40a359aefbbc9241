// Keeps a page's sections and live boards fresh, with markup that a socket brings.

import { findAll, html } from "./dom.js";
import { randomId } from "./random-id.js";

const BOARD_PREFIX = "board:";
const FIELDS = "input:not([type=hidden])";
const SCROLLERS = "ul, [data-scrolls]";
const TOKENS = /name="(csrfmiddlewaretoken|form_id|page_user)" value="[^"]*"/g;

export class Sections {
  #root;
  /** @type {Map<HTMLElement, string>} each section's markup, as the server last gave it */
  #drawn;
  /** @type {Map<string, string>} each live board's markup, by its game */
  #boards = new Map();

  /** @param {HTMLElement} root holds each `data-section`, and its `data-me` is the reader's id */
  constructor(root) {
    this.#root = root;
    this.#drawn = new Map(findAll("[data-section]", root).map((each) => [each, markupOf(each)]));
    this.#markOwnRows();
  }

  /** @param {Record<string, unknown>} update markup by a section's name, or by `board:<game>` */
  update(update) {
    for (const [section, drawn] of this.#drawn) {
      const innerHTML = update[section.dataset.section ?? ""];
      if (typeof innerHTML !== "string") continue;
      const fresh = html("div", { innerHTML });
      this.#drawn.set(section, markupOf(fresh));
      if (this.#drawn.get(section) !== drawn) replace(section, fresh);
    }
    this.#updateBoards(update);
    this.#markOwnRows();
  }

  /** @param {Record<string, unknown>} update */
  #updateBoards(update) {
    const known = this.#boards;
    this.#boards = new Map();
    for (const slot of findAll("[data-board]", this.#root)) {
      const game = slot.dataset.board ?? "";
      const fresh = update[BOARD_PREFIX + game];
      const markup = typeof fresh === "string" ? fresh : known.get(game);
      if (markup === undefined) continue;
      this.#boards.set(game, markup);
      if (fresh || !slot.firstChild) slot.innerHTML = markup;
    }
  }

  #markOwnRows() {
    const { me } = this.#root.dataset;
    if (me) for (const row of findAll(`[data-user="${me}"]`, this.#root)) row.classList.add("own");
  }
}

/**
 * Without the tokens of its forms, which a socket leaves blank.
 * @param {HTMLElement} section
 */
function markupOf(section) {
  return section.innerHTML.replace(TOKENS, "");
}

/**
 * Keeps the scrolling, the focus, and each field with what was typed in it and why it was refused.
 * @param {HTMLElement} section
 * @param {HTMLElement} fresh
 */
function replace(section, fresh) {
  const focused = section.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = findAll(SCROLLERS, section).map(({ scrollLeft, scrollTop }) => ({
    scrollLeft,
    scrollTop,
  }));
  /** @param {HTMLElement} field */
  const withLabel = (field) => field.closest(".field") ?? field;
  for (const field of findAll(FIELDS, fresh)) {
    const kept = findAll(FIELDS, section).find((each) => keyOf(each) === keyOf(field));
    if (kept) withLabel(field).replaceWith(withLabel(kept));
  }
  // The other tokens are filled in as the form is sent.
  for (const id of findAll("[name=form_id]", fresh)) id.setAttribute("value", randomId(4));
  section.replaceChildren(...fresh.childNodes);
  for (const [index, each] of findAll(SCROLLERS, section).entries())
    Object.assign(each, scrolled[index]);
  if (!focused) return;
  findAll(focused.tagName, section)
    .find((control) => keyOf(control) === keyOf(focused))
    ?.focus({ preventScroll: true });
}

/**
 * Names a control so that it is known again in new markup.
 * @param {Element} control
 */
function keyOf(control) {
  const names = ["id", "href", "value", "formaction", "aria-label"];
  const value = names.map((name) => control.getAttribute(name)).find((each) => each !== null);
  return value ?? control.textContent;
}
