import { coordsOf, pointAt } from "../lib/notation.js";
import { needsTip, retireTip } from "../lib/tips.js";
import { clamp } from "./viewport.js";

/** @import { Board } from "./board.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOM_FACTORS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const SHIFT_STEP_POINTS = 5;

/**
 * Moves a cursor while the board has the focus.
 * @param {Board} board
 * @param {{onPick: (point: Point) => void, onCursor: (point: Point | null) => void}} listener
 */
export function bindKeyboard(board, listener) {
  /** @type {Point | undefined} */
  let cursor;

  /** @param {Point} point */
  function moveTo(point) {
    cursor = point;
    board.viewport.reveal(coordsOf(point));
    listener.onCursor(point);
  }

  board.element.addEventListener("focus", () => {
    board.element.classList.toggle("explained", needsTip("keys"));
    moveTo(cursor ?? board.lastMove ?? pointAt(board.width >> 1, board.height >> 1));
  });
  board.element.addEventListener("blur", () => listener.onCursor(null));
  board.element.addEventListener("keydown", (event) => {
    if (!cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoom, { x, y }] = [ARROWS[event.key], ZOOM_FACTORS[event.key], coordsOf(cursor)];
    if (arrow) {
      const step = event.shiftKey ? SHIFT_STEP_POINTS : 1;
      const [right, down] = [arrow[0] * step, arrow[1] * step];
      moveTo(pointAt(clamp(x + right, 0, board.width - 1), clamp(y + down, 0, board.height - 1)));
    } else if (zoom) board.viewport.zoom(zoom, { x, y });
    else if (event.key === "Enter" || event.key === " ") {
      retireTip("keys");
      listener.onPick(cursor);
    } else if (event.key.toLowerCase() === "l") moveTo(board.lastMove ?? cursor);
    else return;
    event.preventDefault();
  });
}
