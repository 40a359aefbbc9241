// Plays a finished game again and again, on the picture of its end that the server has drawn.

import { svgPoints } from "../board/geometry.js";
import { find } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { prefersReducedMotion } from "../lib/preferences.js";

const PAUSE_MS = { turn: 700, capture: 1400, end: 4000, first: 1500 };
const DOT_LENGTH = 3;

/** @type {HTMLElement | undefined} */
let board;
/** @type {string[][]} see `Replay` in games/lobby/small_boards.py */
let frames = [];
/** @type {Set<string>} */
const items = new Set();
/** The frame that is shown. Until the first turn of the timer, the picture is left as it is. */
let index = -1;
let timer = 0;
let isPaused = false;

/**
 * Starts a replay, or goes on with the same one in markup that has been drawn anew.
 * @param {HTMLElement | undefined} fresh the page's board with `data-replay`, if it has one
 */
export function showReplay(fresh) {
  if (fresh === board) return;
  const text = fresh?.dataset.replay;
  if (text !== board?.dataset.replay) {
    frames = text?.split(" ").map((frame) => frame.split(",").filter(Boolean)) ?? [];
    index = -1;
    isPaused = prefersReducedMotion();
    schedule(PAUSE_MS.first);
  }
  board = fresh;
  if (!board) return;
  const button = find(".pause", board.parentElement ?? document);
  button.setAttribute("aria-pressed", `${isPaused}`);
  button.addEventListener("click", () => {
    isPaused = !isPaused;
    button.setAttribute("aria-pressed", `${isPaused}`);
    schedule(0);
  });
  if (index >= 0) draw();
}

/** @param {number} delayMs */
function schedule(delayMs) {
  clearTimeout(timer);
  if (frames.length && !isPaused) timer = setTimeout(advance, delayMs);
}

function advance() {
  index = (index + 1) % frames.length;
  if (index === 0) items.clear();
  const frame = frames[index] ?? [];
  for (const item of frame) if (!items.delete(item)) items.add(item);
  draw();
  if (index === frames.length - 1) schedule(PAUSE_MS.end);
  else schedule(frame.length > 1 ? PAUSE_MS.capture : PAUSE_MS.turn);
}

function draw() {
  for (const colour of COLOURS) {
    const own = [...items].filter((item) => item[0] === colour[0]);
    const path = (/** @type {boolean} */ ofDots) =>
      own
        .filter((item) => (item.length === DOT_LENGTH) === ofDots)
        .map((item) => `M${svgPoints(item.slice(1))}${ofDots ? "h0" : "z"}`)
        .join("");
    find(`.dots.${colour}`, board).setAttribute("d", path(true));
    find(`.realms.${colour}`, board).setAttribute("d", path(false));
  }
}
