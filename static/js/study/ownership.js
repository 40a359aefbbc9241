import { svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** @import { Board } from "../board/board.js" */

const MIN_SHARE = 0.1;

/**
 * Each side's shape around a point, so that the map reads in greyscale. `size` is from 0 to 1.
 * @type {ByColour<(size: number) => string>}
 */
const SHAPES = {
  blue: (size) => {
    const half = (0.44 * size).toFixed(2);
    const side = 2 * Number(half);
    return `m-${half} -${half}h${side}v${side}h-${side}z`;
  },
  red: (size) => {
    const half = (0.58 * size).toFixed(2);
    return `m0 -${half}l${half} ${half}l-${half} ${half}l-${half} -${half}z`;
  },
};

/** Draws who is likely to own each point, beneath the dots. A likelier owner's shape is larger. */
export class OwnershipMap {
  #board;
  /** @type {number[] | undefined} */
  #shown;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {number[] | undefined} ownership as in `Advice` */
  show(ownership) {
    if (ownership === this.#shown) return;
    this.#shown = ownership;
    this.#board.setUnderlay(ownership ? COLOURS.map((side) => this.#draw(ownership, side)) : []);
  }

  /**
   * @param {number[]} ownership
   * @param {Colour} colour
   */
  #draw(ownership, colour) {
    const { width } = this.#board;
    const shapes = ownership.map((value, index) => {
      const share = colour === "blue" ? value : -value;
      if (share < MIN_SHARE) return "";
      return `M${index % width} ${Math.floor(index / width)}${SHAPES[colour](Math.sqrt(share))}`;
    });
    return svg("path", { class: `ownership ${colour}`, d: shapes.join("") });
  }
}
