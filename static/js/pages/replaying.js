// Plays a finished game again and again, on the picture of its end that the server has drawn.

import { svgPoints } from "../board/geometry.js";
import { find } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { prefersReducedMotion } from "../lib/preferences.js";

const PAUSE_MS = { turn: 700, capture: 1400, end: 4000, first: 1500 };
const DOT_LENGTH = 3;

class Replay {
  /** @type {string[][]} see `Replay` in games/lobby/small_boards.py */
  #frames;
  /** @type {Set<string>} */
  #items = new Set();
  /** The frame that is shown. Until the first turn of the timer, the picture is left as it is. */
  #index = -1;
  #timer = 0;
  #isPaused = prefersReducedMotion();
  /** @type {HTMLElement | undefined} */
  #board;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.#frames = text.split(" ").map((frame) => frame.split(",").filter(Boolean));
    this.#schedule(PAUSE_MS.first);
  }

  /**
   * Goes on in markup that may have been drawn anew.
   * @param {HTMLElement} board
   */
  showOn(board) {
    if (board === this.#board) return;
    this.#board = board;
    const button = find(".pause", board.parentElement ?? document);
    button.setAttribute("aria-pressed", `${this.#isPaused}`);
    button.addEventListener("click", () => {
      this.#isPaused = !this.#isPaused;
      button.setAttribute("aria-pressed", `${this.#isPaused}`);
      this.#schedule(0);
    });
    if (this.#index >= 0) this.#draw();
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number} delayMs */
  #schedule(delayMs) {
    this.stop();
    if (!this.#isPaused) this.#timer = setTimeout(() => this.#advance(), delayMs);
  }

  #advance() {
    this.#index = (this.#index + 1) % this.#frames.length;
    if (this.#index === 0) this.#items.clear();
    const frame = this.#frames[this.#index] ?? [];
    for (const item of frame) if (!this.#items.delete(item)) this.#items.add(item);
    this.#draw();
    if (this.#index === this.#frames.length - 1) this.#schedule(PAUSE_MS.end);
    else this.#schedule(frame.length > 1 ? PAUSE_MS.capture : PAUSE_MS.turn);
  }

  #draw() {
    for (const colour of COLOURS) {
      const own = [...this.#items].filter((item) => item[0] === colour[0]);
      const path = (/** @type {boolean} */ ofDots) =>
        own
          .filter((item) => (item.length === DOT_LENGTH) === ofDots)
          .map((item) => `M${svgPoints(item.slice(1))}${ofDots ? "h0" : "z"}`)
          .join("");
      find(`.dots.${colour}`, this.#board).setAttribute("d", path(true));
      find(`.realms.${colour}`, this.#board).setAttribute("d", path(false));
    }
  }
}

/** @type {Replay | undefined} */
let current;

/** @param {HTMLElement | undefined} board the page's board with `data-replay`, if it has one */
export function showReplay(board) {
  const text = board?.dataset.replay;
  if (text !== current?.text) {
    current?.stop();
    current = text === undefined ? undefined : new Replay(text);
  }
  if (board) current?.showOn(board);
}
