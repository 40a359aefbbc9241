import { svg } from "../lib/dom.js";

/** @import { Box } from "./viewport.js" */

/** In squares, as the whole sheet shows them. */
const AT_REST = { size: 0.36, x: -0.68, y: -0.66 };
const ZOOMED_SIZE = { mostSquares: 0.62, mostPx: 12 };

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
      [...Array(count).keys()].map((at) => svg("text", { [axis]: at }, `${at + 1}`));
    this.#columns = svg("g", {}, ...numbers(width, "x"));
    this.#rows = svg("g", {}, ...numbers(height, "y"));
    const attributes = { class: "coordinates", "aria-hidden": "true" };
    this.element = svg("g", attributes, this.#bands, this.#columns, this.#rows);
    this.showInMargins();
  }

  showInMargins() {
    this.#bands.removeAttribute("d");
    this.#place(AT_REST);
  }

  /**
   * @param {Box} view
   * @param {number} squarePx
   */
  showAlong({ x, y, width, height }, squarePx) {
    const size = Math.min(ZOOMED_SIZE.mostSquares, ZOOMED_SIZE.mostPx / squarePx);
    const band = size * 1.4;
    const outline = `M${x} ${y}h${width}v${band}H${x + band}V${y + height}H${x}z`;
    this.#bands.setAttribute("d", outline);
    this.#place({ size, x: x + band / 2, y: y + band / 2 }, { x: x + band, y: y + band });
  }

  /**
   * @param {{size: number, x: number, y: number}} place of the rows' and the columns' numbers
   * @param {{x: number, y: number}} corner before which the two would run into each other
   */
  #place({ size, x, y }, corner = { x: -1, y: -1 }) {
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
  for (const [at, number] of [...numbers.children].entries()) {
    number.toggleAttribute("hidden", at < first);
  }
}
