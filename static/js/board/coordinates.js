import { svg } from "../lib/dom.js";

/** @import { Box } from "./viewport.js" */

/** The font size, the rows' x and the columns' y while the whole board is in view, in squares. */
const UNZOOMED_LAYOUT = { size: 0.36, x: -0.68, y: -0.66, outline: "", corner: { x: -1, y: -1 } };
const ZOOMED_FONT_SIZE = { maxSquares: 0.62, maxPx: 12 };

/**
 * Adds the numbers of the columns and rows. On a zoomed board they stay at the edges of the view.
 * @param {Element} board
 * @param {number} width
 * @param {number} height
 * @returns {(view: Box, isZoomed: boolean) => void} lays them out for a view
 */
export function addCoordinates(board, width, height) {
  /** @type {(count: number, axis: string) => SVGElement[]} */
  const numbers = (count, axis) =>
    [...Array(count).keys()].map((index) => svg("text", { [axis]: index }, `${index + 1}`));
  const columns = svg("g", {}, ...numbers(width, "x"));
  const rows = svg("g", {}, ...numbers(height, "y"));
  const bands = svg("path", { class: "bands" });
  const group = svg("g", { class: "coordinates", "aria-hidden": "true" }, bands, columns, rows);
  board.append(group);
  return (view, isZoomed) => {
    const layout = isZoomed ? zoomedLayout(view, board.clientWidth / view.width) : UNZOOMED_LAYOUT;
    group.setAttribute("font-size", `${layout.size}`);
    bands.setAttribute("d", layout.outline);
    columns.setAttribute("transform", `translate(0 ${layout.y})`);
    rows.setAttribute("transform", `translate(${layout.x} 0)`);
    // Numbers before the corner would overlap.
    hideBefore(columns, layout.corner.x);
    hideBefore(rows, layout.corner.y);
  };
}

/**
 * @param {Box} view
 * @param {number} squarePx
 */
function zoomedLayout({ x, y, width, height }, squarePx) {
  const size = Math.min(ZOOMED_FONT_SIZE.maxSquares, ZOOMED_FONT_SIZE.maxPx / squarePx);
  const band = size * 1.4;
  const corner = { x: x + band, y: y + band };
  const outline = `M${x} ${y}h${width}v${band}H${corner.x}V${y + height}H${x}z`;
  return { size, x: x + band / 2, y: y + band / 2, outline, corner };
}

/**
 * @param {SVGElement} numbers
 * @param {number} first
 */
function hideBefore(numbers, first) {
  for (const [index, number] of [...numbers.children].entries()) {
    number.toggleAttribute("hidden", index < first);
  }
}
