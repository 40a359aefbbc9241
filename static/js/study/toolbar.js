import { find, findAll, isTyping, onClick, setText } from "../lib/dom.js";
import { pointName } from "../play/screen-reader.js";
import { describeMark } from "./annotations.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Explorer } from "./explorer.js" */

/** @typedef {"move" | Colour | "empty" | Shape | "letter" | "number" | "text" | "unmark"} Tool */

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/**
 * Holds the tool that picking a point applies. No tool toggles: used twice on a point it does what
 * it did once, so a double click undoes nothing.
 */
export class Toolbar {
  /** @type {Tool} */
  #tool = "move";
  #root = find("#tools");
  #labelInput = /** @type {HTMLInputElement} */ (find("#label-text"));
  #explorer;
  #editor;
  #announce;
  #onChange;

  /**
   * @param {Explorer} explorer
   * @param {Editor} editor
   * @param {(text: string) => void} announce
   * @param {() => void} onChange
   */
  constructor(explorer, editor, announce, onChange) {
    this.#explorer = explorer;
    this.#editor = editor;
    this.#announce = announce;
    this.#onChange = onChange;
    explorer.onPickWithoutMove = (point) => this.#applyTool(point);
    onClick("[data-tool]", (button) => this.#selectTool(button));
    onClick("[data-to-move]", ({ dataset }) => {
      editor.setUp({ to_move: /** @type {Colour} */ (dataset.toMove) });
    });
    onClick("#undo", () => editor.undo());
    onClick("#redo", () => editor.redo());
    document.addEventListener("keydown", (event) => this.#onKeyDown(event));
    this.#showTool(this.#buttonOf("move"));
  }

  /** Selects the move tool. */
  reset() {
    if (this.#tool !== "move") this.#selectTool(this.#buttonOf("move"));
  }

  draw() {
    const { undoStack } = this.#editor;
    find("#undo").setAttribute("aria-disabled", `${!undoStack.canUndo}`);
    find("#redo").setAttribute("aria-disabled", `${!undoStack.canRedo}`);
    for (const button of findAll("[data-to-move]")) {
      const isToMove = button.dataset.toMove === this.#explorer.node.step.to_move;
      button.setAttribute("aria-pressed", `${isToMove}`);
    }
  }

  /**
   * Returns marks for the set-up changes that are pending, and for what a click would do.
   * @param {Point | null} hovered
   * @returns {Mark[]}
   */
  marks(hovered) {
    const pending = [...this.#editor.pendingSetUp].flatMap((change) => {
      if (!("point" in change)) return [];
      const style = change.content === "empty" ? "highlight" : `dot ${change.content} pending`;
      return [{ point: change.point, style }];
    });
    if (!hovered || this.#tool === "move") return pending;
    const isDot = this.#tool === "blue" || this.#tool === "red";
    return [...pending, { point: hovered, style: isDot ? `dot ${this.#tool} ghost` : "highlight" }];
  }

  /** @param {Tool} tool */
  #buttonOf(tool) {
    return find(`[data-tool=${tool}]`, this.#root);
  }

  /** @param {HTMLElement} button */
  #selectTool(button) {
    this.#tool = /** @type {Tool} */ (button.dataset.tool);
    this.#explorer.isLocked = this.#tool !== "move";
    this.#explorer.refusal = "";
    this.#showTool(button);
    if (this.#tool === "text") this.#labelInput.focus({ preventScroll: true });
    this.#onChange();
  }

  /** @param {HTMLElement} chosen */
  #showTool(chosen) {
    for (const button of findAll("[data-tool]", this.#root)) {
      button.setAttribute("aria-pressed", `${button === chosen}`);
    }
    this.#labelInput.hidden = this.#tool !== "text";
    setText(find("#tool-name"), chosen.dataset.help ?? "");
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
      if (key === "y" || (key === "z" && event.shiftKey)) this.#editor.redo();
      else if (key === "z") this.#editor.undo();
      else return;
    } else if (key === "escape") this.reset();
    // Only on the board, so that a stray key cannot change what the next click does.
    else if (event.target === find("#board") && /^[a-z]$/.test(key)) {
      const [button] = findAll(`[aria-keyshortcuts=${key.toUpperCase()}]`, this.#root);
      if (!button) return;
      this.#selectTool(button);
    } else return;
    event.preventDefault();
  }

  /** @param {Point} point */
  #applyTool(point) {
    const [tool, text] = [this.#tool, this.#labelInput.value.trim()];
    if (tool === "move") return;
    if (tool === "blue" || tool === "red" || tool === "empty") {
      this.#editor.setUp({ point, content: tool });
    } else if (tool === "text" && !text) {
      this.#explorer.refusal = gettext("Type the label's text first.");
    } else {
      this.#editor.mark((marks) => {
        const old = marks.filter((each) => each.point === point);
        const mark = markOf(tool, point, text, marks);
        if (JSON.stringify(mark ? [mark] : []) === JSON.stringify(old)) return marks;
        this.#announce(mark ? describeMark(mark) : `${pointName(point)}: ${gettext("no mark")}`);
        return [...marks.filter((each) => each.point !== point), ...(mark ? [mark] : [])];
      });
    }
  }
}

/**
 * Returns the mark that a tool leaves on a point.
 * @param {Exclude<Tool, "move" | Colour | "empty">} tool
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
  const old = marks.find((each) => each.point === point);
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
