import { find, findAll, isTyping, onClick, setText } from "../lib/dom.js";
import { pointName } from "../play/screen-reader.js";
import { describeMark } from "./annotations.js";
import { ArrowTool } from "./arrow-tool.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */

/** @typedef {Shape | "letter" | "number" | "text" | "unmark"} PointTool */
/** @typedef {"move" | Colour | "empty" | PointTool | "arrow"} Tool */

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/**
 * Chooses a tool, and applies it to the points that are picked. No tool toggles: used twice on a
 * point it does what it did once, so a double click undoes nothing.
 */
export class Toolbar {
  #labelInput = /** @type {HTMLInputElement} */ (find("#label-text"));
  #state;
  #board;
  #arrowTool;

  /**
   * @param {StudyState} state
   * @param {StudyBoard} board
   */
  constructor(state, board) {
    this.#state = state;
    this.#board = board;
    this.#arrowTool = new ArrowTool(state, board);
    board.overlays.push(this, this.#arrowTool);
    onClick("[data-tool]", (button) => this.#selectTool(button));
    onClick("[data-to-move]", ({ dataset }) => {
      state.setUp({ to_move: /** @type {Colour} */ (dataset.toMove) });
    });
    onClick("#edit", (button) => {
      const wasEditing = button.getAttribute("aria-pressed") === "true";
      button.setAttribute("aria-pressed", `${!wasEditing}`);
      if (wasEditing) state.setTool("move");
    });
    onClick("#undo", () => state.applyHistory("undo"));
    onClick("#redo", () => state.applyHistory("redo"));
    onClick("#stop", () => {
      state.setTool("move");
      state.stop(state.node.step.to_move);
    });
    document.addEventListener("keydown", (event) => this.#onKeyDown(event));
    state.picked.listen((point) => this.#applyTool(point));
    state.watch(() => this.#draw());
  }

  /**
   * Returns marks for the set-up changes that are pending, and for what a click would do.
   * @returns {Mark[]}
   */
  marks() {
    const { tool, pendingSetUp } = this.#state;
    const { hovered } = this.#board.moveInput;
    const pending = [...pendingSetUp].flatMap((change) => {
      if (!("point" in change)) return [];
      const style = change.content === "empty" ? "highlight" : `dot ${change.content} pending`;
      return [{ point: change.point, style }];
    });
    if (!hovered || tool === "move") return pending;
    const isDot = tool === "blue" || tool === "red";
    return [...pending, { point: hovered, style: isDot ? `dot ${tool} ghost` : "highlight" }];
  }

  #draw() {
    const { tool, node, undoStack } = this.#state;
    find("#undo").setAttribute("aria-disabled", `${!undoStack.can("undo")}`);
    find("#redo").setAttribute("aria-disabled", `${!undoStack.can("redo")}`);
    for (const button of findAll("[data-tool], [data-to-move]")) {
      const isChosen = button.dataset.tool === tool || button.dataset.toMove === node.step.to_move;
      button.setAttribute("aria-pressed", `${isChosen}`);
    }
    // A tool can also be chosen by its key.
    if (tool !== "move") find("#edit").setAttribute("aria-pressed", "true");
    this.#labelInput.hidden = tool !== "text";
    const help = this.#arrowTool.tail
      ? gettext("Now pick the head, or the tail again to cancel.")
      : find(`[data-tool=${tool}]`).dataset.help;
    setText(find("#tool-name"), help ?? "");
  }

  /** @param {HTMLElement} button */
  #selectTool({ dataset }) {
    this.#arrowTool.cancel();
    this.#state.setTool(/** @type {Tool} */ (dataset.tool));
    if (dataset.tool === "text") this.#labelInput.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const key = event.key.toLowerCase();
    if (event.target === this.#labelInput && key === "enter") {
      event.preventDefault();
      find("#board").focus();
    }
    if (isTyping(event) || event.altKey || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey) {
      if (key === "y" || (key === "z" && event.shiftKey)) this.#state.applyHistory("redo");
      else if (key === "z") this.#state.applyHistory("undo");
      else return;
    } else if (key === "escape") this.#stepBack();
    // Only on the board, so that a stray key cannot change what the next click does.
    else if (event.target === find("#board") && /^[a-z]$/.test(key)) {
      const [button] = findAll(`[data-tool][aria-keyshortcuts=${key.toUpperCase()}]`);
      if (!button) return;
      this.#selectTool(button);
    } else return;
    event.preventDefault();
  }

  /** Drops the arrow that is begun, or else the tool. */
  #stepBack() {
    const tool = this.#arrowTool.tail ? "arrow" : "move";
    this.#arrowTool.cancel();
    this.#state.setTool(tool);
  }

  /** @param {Point} point */
  #applyTool(point) {
    const { tool } = this.#state;
    // As the server will store it, or else undoing would not find the label.
    const text = this.#labelInput.value.trim().replace(/\s+/g, " ");
    if (tool === "move") return;
    if (tool === "blue" || tool === "red" || tool === "empty") {
      this.#state.setUp({ point, content: tool });
    } else if (tool === "arrow") {
      this.#arrowTool.pick(point);
      this.#draw();
    } else if (tool === "text" && !text) {
      this.#state.refusal = gettext("Type the label's text first.");
    } else {
      this.#state.mark((marks) => {
        const old = marks.filter((each) => isReplaced(each, tool, point));
        const mark = markOf(tool, point, text, marks);
        if (JSON.stringify(mark ? [mark] : []) === JSON.stringify(old)) return marks;
        this.#board.announce(
          mark ? describeMark(mark) : `${pointName(point)}: ${gettext("no mark")}`,
        );
        return [...marks.filter((each) => !old.includes(each)), ...(mark ? [mark] : [])];
      });
    }
  }
}

/**
 * Tells whether a tool that is used on a point takes a mark away. Only the eraser takes an arrow.
 * @param {StepMark} mark
 * @param {PointTool} tool
 * @param {Point} point
 */
function isReplaced(mark, tool, point) {
  if ("to" in mark) return tool === "unmark" && (mark.point === point || mark.to === point);
  return mark.point === point;
}

/**
 * Returns the mark that a tool leaves on a point.
 * @param {PointTool} tool
 * @param {Point} point
 * @param {string} text
 * @param {StepMark[]} marks those already in the position
 * @returns {StepMark | undefined}
 */
function markOf(tool, point, text, marks) {
  if (tool === "unmark") return undefined;
  if (tool === "text") return { point, label: text };
  if (tool !== "letter" && tool !== "number") return { point, shape: tool };
  const labels = new Set(marks.flatMap((each) => ("label" in each ? [each.label] : [])));
  const series = Array.from({ length: marks.length + 1 }, (_, index) => {
    return tool === "letter" ? letterAt(index) : `${index + 1}`;
  });
  const old = marks.find((each) => isReplaced(each, tool, point));
  const pattern = tool === "letter" ? /^[A-Za-z]\d*$/ : /^\d+$/;
  if (old && "label" in old && pattern.test(old.label)) return old;
  return { point, label: series.find((label) => !labels.has(label)) ?? "" };
}

/**
 * Returns the label at an index of the series A…Z, a…z, A2….
 * @param {number} index
 */
function letterAt(index) {
  const round = Math.floor(index / LETTERS.length);
  return LETTERS.charAt(index % LETTERS.length) + (round ? round + 1 : "");
}
