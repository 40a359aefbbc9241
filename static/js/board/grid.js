import { svg } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/** The space beyond the outermost grid lines. */
const MARGIN_SQUARES = { before: 1.05, after: 0.7 };

/**
 * Returns the sheet that holds a grid and its margins.
 * @param {number} width
 * @param {number} height
 */
export function paperBounds(width, height) {
  const { before, after } = MARGIN_SQUARES;
  const margins = before + after - 1;
  return { x: -before, y: -before, width: width + margins, height: height + margins };
}

/**
 * Returns the SVG elements of an empty board: background, grid and the realms' fill patterns.
 * @param {number} width
 * @param {number} height
 * @param {string} id unique in the page
 */
export function drawGrid(width, height, id) {
  const [right, bottom] = [width - 1, height - 1];
  const [columns, rows] = [[...Array(width).keys()], [...Array(height).keys()]];
  const lines = [
    ...columns.map((x) => `M${x} 0V${bottom}`),
    ...rows.map((y) => `M0 ${y}H${right}`),
  ];
  return [
    svg("defs", {}, ...COLOURS.map((colour) => hatchPattern(colour, id))),
    svg("rect", { class: "paper", rx: 0.12, ...paperBounds(width, height) }),
    svg("path", { class: "lines", d: lines.join("") }),
    svg("rect", { class: "edge", width: right, height: bottom }),
  ];
}

/**
 * Returns the fill pattern of one side's realms. The two sides' strokes slant opposite ways, so
 * that realms differ by more than colour.
 * @param {Colour} colour
 * @param {string} id
 */
function hatchPattern(colour, id) {
  const tile = { width: 0.25, height: 1 };
  const patternTransform = `rotate(${colour === "blue" ? 45 : -45})`;
  const pattern = { id: `${id}-${colour}`, class: colour, patternUnits: "userSpaceOnUse", ...tile };
  const stroke = svg("path", { d: "M0.125 0V1" });
  return svg("pattern", { ...pattern, patternTransform }, svg("rect", tile), stroke);
}
