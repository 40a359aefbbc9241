/** @import { Board } from "./board.js" */

/**
 * Reports the points that are clicked and hovered over.
 * @param {Board} board
 * @param {{pick: (point: Point) => void, hover: (point: Point | null) => void}} listener
 */
export function followPointer(board, listener) {
  /** @type {Point | null} */
  let hovered = null;
  /** @param {Point | null} point */
  const hover = (point) => {
    if (point === hovered) return;
    hovered = point;
    listener.hover(point);
  };
  board.element.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") hover(board.pointUnder(event));
  });
  board.element.addEventListener("pointerleave", () => hover(null));
  board.element.addEventListener("click", (event) => {
    const point = board.pointUnder(event);
    if (point) listener.pick(point);
  });
}
