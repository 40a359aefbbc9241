import { boards } from "../board/board.js";
import { Spotlight } from "../board/spotlight.js";
import { findAll, html } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { pointAt } from "../lib/notation.js";
import { pointName } from "../play/screen-reader.js";
import { findCoordinates } from "./coordinates.js";

/** @import { Board } from "../board/board.js" */
/** @import { Coords } from "../board/viewport.js" */

/** Turns the coordinates in a chat's lines into buttons that light their point on the board. */
export class PointButtons {
  #log;
  /** @type {Board | undefined} */
  #board;
  /** @type {Spotlight | undefined} */
  #spotlight;
  /** @type {WeakSet<Element>} the texts that have been searched for this board's points */
  #searched = new WeakSet();
  /** @type {WeakMap<EventTarget, Coords>} by button */
  #places = new WeakMap();
  /** @type {Element | null} */
  #hovered = null;
  /** @type {Element | null} pressed or focused. Safari does not focus a button that is tapped. */
  #chosen = null;
  /** @type {Element | null} */
  #lit = null;

  /** @param {HTMLElement} log */
  constructor(log) {
    this.#log = log;
    new MutationObserver(() => this.#update()).observe(log, { childList: true });
    // The board may be built after the lines have come, or built again in another size.
    document.addEventListener("board-built", () => this.#update());
    log.addEventListener("pointerover", ({ target, pointerType }) => {
      if (pointerType !== "touch") this.#hover(target);
    });
    log.addEventListener("pointerleave", () => this.#hover(null));
    document.addEventListener("focusin", ({ target }) => this.#choose(target));
    document.addEventListener("click", ({ target }) => {
      this.#choose(target);
      if (!this.#chosen) return;
      // The board may have been panned away since the point was lit.
      this.#lit = null;
      this.#light();
      this.#spotlight?.scrollIntoView();
    });
    this.#update();
  }

  #update() {
    const [log, [board]] = [this.#log, findAll("svg.board").map((each) => boards.get(each))];
    if (!board) return;
    if (board !== this.#board) {
      this.#spotlight?.hide();
      [this.#board, this.#spotlight, this.#searched] = [board, new Spotlight(board), new WeakSet()];
    }
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 2;
    for (const words of findAll("p > bdi", log)) {
      if (!this.#searched.has(words)) this.#addButtons(words, board);
      this.#searched.add(words);
    }
    if (wasAtEnd) log.scrollTop = log.scrollHeight;
    this.#light();
  }

  /**
   * @param {HTMLElement} words
   * @param {Board} board
   */
  #addButtons(words, board) {
    const text = words.textContent ?? "";
    const mentions = findCoordinates(text, board);
    if (!mentions.length && !words.querySelector("button")) return;
    const parts = mentions.flatMap(({ start, end, ...place }, index) => [
      text.slice(mentions[index - 1]?.end ?? 0, start),
      this.#button(text.slice(start, end), place),
    ]);
    words.replaceChildren(...parts, text.slice(mentions.at(-1)?.end ?? 0));
    // The link lies over the line's end, where it would cover a button unless room is kept for it.
    const report = words.parentElement?.querySelector(".report");
    if (report) words.dataset.roomFor = report.textContent ?? "";
  }

  /**
   * @param {string} text
   * @param {Coords} place
   */
  #button(text, place) {
    const point = pointName(pointAt(place.x, place.y));
    const title = formatText(gettext("Show on the board: %(point)s"), { point });
    const button = html("button", { type: "button", className: "point", title }, text);
    this.#places.set(button, place);
    return button;
  }

  /** @param {EventTarget | null} target */
  #hover(target) {
    this.#hovered = this.#asButton(target);
    this.#light();
  }

  /** @param {EventTarget | null} target */
  #choose(target) {
    this.#chosen = this.#asButton(target);
    // A mouse that rests on another button must not hide the keyboard's.
    if (this.#chosen) this.#hovered = null;
    this.#light();
  }

  /** @param {EventTarget | null} target */
  #asButton(target) {
    return target instanceof Element && this.#places.has(target) ? target : null;
  }

  #light() {
    const button = [this.#hovered, this.#chosen].find((each) => each?.isConnected) ?? null;
    if (button === this.#lit) return;
    this.#lit = button;
    const place = button && this.#places.get(button);
    if (place) this.#spotlight?.show(place);
    else this.#spotlight?.hide();
  }
}
