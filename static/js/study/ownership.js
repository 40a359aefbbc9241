import { svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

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

/**
 * Draws who is likely to own each point. A likelier owner's shape is larger.
 * @param {Advice["ownership"]} ownership
 * @param {number} width of the board
 */
export function ownershipMap(ownership, width) {
  return COLOURS.map((colour) => {
    const shapes = ownership.map((value, index) => {
      const share = colour === "blue" ? value : -value;
      if (share < MIN_SHARE) return "";
      return `M${index % width} ${Math.floor(index / width)}${SHAPES[colour](Math.sqrt(share))}`;
    });
    return svg("path", { class: `ownership ${colour}`, d: shapes.join("") });
  });
}
