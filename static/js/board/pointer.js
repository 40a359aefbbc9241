import { SETTLE_MS } from "../lib/input-guard.js";

/** @import { Board } from "./board.js" */

/**
 * @typedef {object} Listener
 * @property {(point: Point, isTouch: boolean) => void} pick
 * @property {(point: Point | null) => void} hover
 */

const PIXELS_OF_A_TAP = 9;

/**
 * Reports the points that are clicked, tapped and hovered over. A drag or a pinch only moves the view.
 * @param {Board} board
 * @param {Listener} listener
 */
export function followPointer(board, listener) {
  const { element, viewport } = board;
  /** @type {Map<number, PointerEvent>} where each pointer was when it last moved the view */
  const pressed = new Map();
  let isGesture = false;
  /** @type {{event: PointerEvent, point: Point | null} | null} where the press began */
  let start = null;
  /** @type {Point | null} */
  let hovered = null;

  /** @param {Point | null} point */
  function hover(point) {
    if (point === hovered) return;
    hovered = point;
    listener.hover(point);
  }

  /** @param {PointerEvent} now */
  function drag(now) {
    const before = pressed.get(now.pointerId);
    // With nothing to pan, a mouse that slips within its point should still place the dot.
    if (!before || (now.pointerType === "mouse" && !viewport.isZoomed)) return;
    isGesture ||= distance(before, now) > PIXELS_OF_A_TAP;
    if (!isGesture) return;
    pressed.set(now.pointerId, now);
    const other = [...pressed.values()].find((each) => each !== now);
    const held = viewport.onBoard(other ? between(before, other) : before);
    if (other) viewport.zoom(distance(now, other) / (distance(before, other) || 1));
    const under = viewport.onBoard(other ? between(now, other) : now);
    viewport.pan(held.x - under.x, held.y - under.y);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pressed.clear();
    pressed.set(event.pointerId, event);
    isGesture = pressed.size > 1;
    start = { event, point: board.pointUnder(event) };
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    drag(event);
    if (event.pointerType !== "touch") hover(board.pointUnder(event));
  });
  element.addEventListener("pointerup", (event) => {
    const wasPressed = pressed.delete(event.pointerId);
    if (!wasPressed || isGesture || !start?.point) return;
    const isClick =
      board.pointUnder(event) === start.point || distance(start.event, event) <= PIXELS_OF_A_TAP;
    // A view that has just followed a move has another point under the pointer than was aimed at.
    const isSettled = start.event.timeStamp > viewport.revealedAt + SETTLE_MS;
    if (isClick && isSettled) listener.pick(start.point, event.pointerType === "touch");
  });
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => hover(null));
  // A click leaves the arrow keys to step through the moves. Only Tab gives them to the board.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  // One finger may scroll the page past a board that is all in view, but two are always ours.
  element.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  });
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    viewport.zoom(2 ** (-event.deltaY / 200), viewport.onBoard(event));
  });
}

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 */
function between(one, other) {
  return { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
}
