import { coordsOf } from "../lib/notation.js";

/** @import { Board } from "./board.js" */

/** A finger cannot pick among points that are closer than this. */
const MIN_SQUARE_PX = 15;
const COMFORTABLE_SQUARE_PX = 25;

/**
 * Zooms in on a point if the squares are too small for a finger, and tells whether it did.
 * @param {Board} board
 * @param {Point} point
 */
export function zoomForFinger({ viewport }, point) {
  const isCramped = viewport.squarePx < MIN_SQUARE_PX;
  if (isCramped) viewport.focus(coordsOf(point), COMFORTABLE_SQUARE_PX);
  return isCramped;
}

/**
 * On a touch screen, zooms to the last move as play begins or resumes, and out when the whole board
 * matters. In between, the zoom is the player's.
 * @param {Board} board
 * @returns {(needsWholeBoard: boolean) => void} to be called after each redraw
 */
export function autoZoomer(board) {
  let isOnFight = false;
  return (needsWholeBoard) => {
    const fight = needsWholeBoard ? undefined : board.lastMove;
    if (Boolean(fight) === isOnFight) return;
    isOnFight = Boolean(fight);
    if (!matchMedia("(pointer: coarse)").matches) return;
    if (fight) zoomForFinger(board, fight);
    else board.viewport.showWhole();
  };
}
