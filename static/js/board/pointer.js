import { coordsOf } from "../lib/notation.js";
import { SETTLE_MS } from "../lib/stray-presses.js";
import { retireTip } from "../lib/tips.js";

/** @import { Board } from "./board.js" */

/**
 * @typedef {object} Listener
 * @property {(point: Point, press: {isTouch: boolean, hasViewMoved: boolean}) => void} onPick
 * @property {(point: Point | null) => void} onHover
 */

const TAP_TOLERANCE_PX = 9;

/**
 * Reports the points that are clicked, tapped and hovered over. A drag or a pinch only moves the
 * view, and so does a tap on squares that are too small to aim at.
 * @param {Board} board
 * @param {Listener} listener
 */
export function bindPointer(board, listener) {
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
    listener.onHover(point);
  }

  /** @param {PointerEvent} current */
  function drag(current) {
    const previous = pressed.get(current.pointerId);
    // With nothing to pan, a mouse that slips within its point should still place the dot.
    if (!previous || (current.pointerType === "mouse" && !viewport.isZoomed)) return;
    isGesture ||= distance(previous, current) > TAP_TOLERANCE_PX;
    if (!isGesture) return;
    if (viewport.isZoomed) retireTip("drag");
    pressed.set(current.pointerId, current);
    const other = [...pressed.values()].find((each) => each !== current);
    const anchor = viewport.toBoardCoords(other ? midpoint(previous, other) : previous);
    if (other) viewport.zoom(distance(current, other) / (distance(previous, other) || 1));
    const underPointer = viewport.toBoardCoords(other ? midpoint(current, other) : current);
    viewport.pan(anchor.x - underPointer.x, anchor.y - underPointer.y);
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
      board.pointUnder(event) === start.point || distance(start.event, event) <= TAP_TOLERANCE_PX;
    const isTouch = event.pointerType === "touch";
    if (!isClick || (isTouch && viewport.zoomForFinger(coordsOf(start.point)))) return;
    const hasViewMoved = start.event.timeStamp < viewport.revealedAt + SETTLE_MS;
    listener.onPick(start.point, { isTouch, hasViewMoved });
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
    viewport.zoom(2 ** (-event.deltaY / 200), viewport.toBoardCoords(event));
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
function midpoint(one, other) {
  return { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
}
