import { formatText } from "../lib/format.js";
import { SETTLE_MS } from "../lib/stray-presses.js";
import { arrowPath, describeMark } from "./annotations.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */

/** In one position, as in kropki/marks.py. */
const MAX_ARROWS = 100;

/** Makes an arrow of two picked points: its tail, and then its head. */
export class ArrowTool {
  #state;
  #board;
  /** @type {{tail: Point, node: unknown} | null} */
  #begun = null;
  #lastPick = { point: "", at: -Infinity };

  /**
   * @param {StudyState} state
   * @param {StudyBoard} board
   */
  constructor(state, board) {
    this.#state = state;
    this.#board = board;
    state.watch(() => this.tail || this.cancel());
  }

  /** The tail that waits for a head. It belongs to the position in which it was picked. */
  get tail() {
    const { tool, node } = this.#state;
    return tool === "arrow" && this.#begun?.node === node ? this.#begun.tail : null;
  }

  /** @param {Point} point */
  pick(point) {
    const [last, at, { tail }] = [this.#lastPick, performance.now(), this];
    this.#lastPick = { point, at };
    // The second half of a double click would drop a tail, or start an arrow from a head.
    if (point === last.point && at - last.at < SETTLE_MS) return;
    this.#state.refusal = "";
    this.#begun = tail ? null : { tail: point, node: this.#state.node };
    if (tail && tail !== point) this.#add({ point: tail, to: point });
  }

  cancel() {
    if (this.#begun) this.#lastPick.at = -Infinity;
    this.#begun = null;
  }

  /**
   * Returns the preview of the arrow that is begun.
   * @returns {Mark[]}
   */
  marks() {
    const [{ tail }, { hovered }] = [this, this.#board.moveInput];
    if (!tail) return [];
    const start = { point: tail, style: "start" };
    if (!hovered || hovered === tail) return [start];
    return [start, { d: arrowPath(tail, hovered), style: "arrow-preview" }];
  }

  /** @param {ArrowMark} arrow */
  #add(arrow) {
    this.#state.mark((marks) => {
      const arrows = marks.filter((each) => "to" in each);
      const isNew = !arrows.some(({ point, to }) => point === arrow.point && to === arrow.to);
      if (isNew && arrows.length >= MAX_ARROWS) {
        const text = gettext("A position may have at most %(arrows)s arrows.");
        this.#state.refusal = formatText(text, { arrows: MAX_ARROWS });
        this.#board.redraw();
        return marks;
      }
      this.#board.announce(describeMark(arrow));
      return isNew ? [...marks, arrow] : marks;
    });
  }
}
