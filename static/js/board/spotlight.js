import { svg } from "../lib/dom.js";

/** @import { Board } from "./board.js" */
/** @import { Coords } from "./viewport.js" */

const SURROUNDINGS_SQUARES = 3.5;

/** Lights one point, with its column and row. It is apart from the marks, and so from any move. */
export class Spotlight {
  #board;
  #group = svg("g", { class: "spotlight" });

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * Lights a place, and pans a zoomed board to it.
   * @param {Coords} place
   */
  show({ x, y }) {
    const { element, width, height, viewport } = this.#board;
    this.#group.replaceChildren(
      svg("path", { d: `M${x} -.5V${height - 0.5}M-.5 ${y}H${width - 0.5}` }),
      svg("circle", { cx: x, cy: y, r: 0.62 }),
    );
    element.append(this.#group);
    viewport.reveal({ x, y }, SURROUNDINGS_SQUARES);
  }

  hide() {
    this.#group.remove();
  }

  /** Scrolls the page to the board, unless all of it is on the screen. */
  scrollIntoView() {
    this.#board.element.scrollIntoView({ block: "nearest" });
  }
}
