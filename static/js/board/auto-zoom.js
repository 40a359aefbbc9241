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
 */
export class AutoZoom {
  #board;
  #isOnFight = false;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {boolean} needsWholeBoard */
  update(needsWholeBoard) {
    const fight = needsWholeBoard ? undefined : this.#board.lastMove;
    if (Boolean(fight) === this.#isOnFight) return;
    this.#isOnFight = Boolean(fight);
    if (!matchMedia("(pointer: coarse)").matches) return;
    if (fight) zoomForFinger(this.#board, fight);
    else this.#board.viewport.showWhole();
  }
}
