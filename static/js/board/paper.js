import { svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** The paper beyond the outermost lines, in squares. */
export const MARGIN = { before: 1.05, after: 0.7 };

/**
 * The empty sheet: squares, and the hatching for realms.
 * @param {number} width
 * @param {number} height
 * @param {string} id unique in the page
 */
export function paper(width, height, id) {
  const [right, bottom] = [width - 1, height - 1];
  const [columns, rows] = [[...Array(width).keys()], [...Array(height).keys()]];
  const lines = [
    ...columns.map((x) => `M${x} 0V${bottom}`),
    ...rows.map((y) => `M0 ${y}H${right}`),
  ];
  const [corner, margins] = [-MARGIN.before, MARGIN.before + MARGIN.after];
  const sheet = { x: corner, y: corner, width: right + margins, height: bottom + margins };
  return [
    svg("defs", {}, ...COLOURS.map((colour) => hatching(colour, id))),
    svg("rect", { class: "paper", rx: 0.12, ...sheet }),
    svg("path", { class: "lines", d: lines.join("") }),
    svg("rect", { class: "edge", width: right, height: bottom }),
  ];
}

/**
 * The two sides' strokes slant opposite ways, so that realms differ by more than colour.
 * @param {Colour} colour
 * @param {string} id
 */
function hatching(colour, id) {
  const tile = { width: 0.25, height: 1 };
  const patternTransform = `rotate(${colour === "blue" ? 45 : -45})`;
  return svg(
    "pattern",
    {
      id: `${id}-${colour}`,
      class: colour,
      patternUnits: "userSpaceOnUse",
      patternTransform,
      ...tile,
    },
    svg("rect", tile),
    svg("path", { d: "M0.125 0V1" }),
  );
}
