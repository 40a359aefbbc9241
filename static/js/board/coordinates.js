import { svg } from "../lib/dom.js";

/** @import { Box } from "./viewport.js" */

/** The numbers' font size and offsets while the whole board is in view, in squares. */
const UNZOOMED_LAYOUT = { size: 0.36, x: -0.68, y: -0.66 };
const ZOOMED_FONT_SIZE = { maxSquares: 0.62, maxPx: 12 };

/** The numbers of the columns and rows. On a zoomed board they stay at the edges of the view. */
export class Coordinates {
  #columns;
  #rows;
  #bands = svg("path", { class: "bands" });

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    /** @type {(count: number, axis: string) => SVGElement[]} */
    const numbers = (count, axis) =>
      [...Array(count).keys()].map((index) => svg("text", { [axis]: index }, `${index + 1}`));
    this.#columns = svg("g", {}, ...numbers(width, "x"));
    this.#rows = svg("g", {}, ...numbers(height, "y"));
    const attributes = { class: "coordinates", "aria-hidden": "true" };
    this.element = svg("g", attributes, this.#bands, this.#columns, this.#rows);
    this.showInMargins();
  }

  showInMargins() {
    this.#bands.removeAttribute("d");
    this.#layOut(UNZOOMED_LAYOUT);
  }

  /**
   * @param {Box} view
   * @param {number} squarePx
   */
  showAtViewEdges({ x, y, width, height }, squarePx) {
    const size = Math.min(ZOOMED_FONT_SIZE.maxSquares, ZOOMED_FONT_SIZE.maxPx / squarePx);
    const band = size * 1.4;
    const outline = `M${x} ${y}h${width}v${band}H${x + band}V${y + height}H${x}z`;
    this.#bands.setAttribute("d", outline);
    this.#layOut({ size, x: x + band / 2, y: y + band / 2 }, { x: x + band, y: y + band });
  }

  /**
   * @param {{size: number, x: number, y: number}} layout font size, rows' x and columns' y
   * @param {{x: number, y: number}} corner numbers before it would overlap, and are hidden
   */
  #layOut({ size, x, y }, corner = { x: -1, y: -1 }) {
    this.element.setAttribute("font-size", `${size}`);
    this.#columns.setAttribute("transform", `translate(0 ${y})`);
    this.#rows.setAttribute("transform", `translate(${x} 0)`);
    hideBefore(this.#columns, corner.x);
    hideBefore(this.#rows, corner.y);
  }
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
