import { find, onClick, setText } from "../lib/dom.js";
import { describeMark } from "./annotations.js";

/** @import { Editor } from "./editor.js" */
/** @import { Node } from "./tree.js" */

/** The comment beside the board. It is text to read until the reader asks to edit it. */
export class Comments {
  #sheet = find("#comments");
  #text = find("#comment-text");
  #field = /** @type {HTMLTextAreaElement} */ (find("#comment"));
  #button = find("#edit-comment");
  #hasAny = false;
  #node;
  /** @type {object | null} stands for one opening of the field */
  #sitting = null;

  /**
   * @param {Node} node
   * @param {Editor} editor
   * @param {() => void} opened
   */
  constructor(node, editor, opened) {
    this.#node = node;
    this.#button.addEventListener("click", () => {
      opened();
      this.#open();
    });
    this.#field.addEventListener("input", () => {
      editor.comment(this.#node, this.#field.value, this.#sitting ?? {});
      this.#fitField();
    });
    this.#field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))) this.#close();
    });
    onClick("#comment-done", () => this.#close());
  }

  /**
   * Keeps room for a tree's longest comment, so that stepping does not move the controls below.
   * @param {Node[]} nodes
   */
  makeRoomFor(nodes) {
    const texts = nodes.map(({ step }) => step.comment ?? "");
    const longest = texts.reduce((one, other) => (bulkOf(other) > bulkOf(one) ? other : one));
    this.#hasAny = longest !== "";
    find(".reading", this.#sheet).dataset.longest = longest;
  }

  /** @param {Node} node */
  show(node) {
    const { comment = "", marks = [] } = node.step;
    if (this.#sitting && (node !== this.#node || comment !== this.#field.value)) this.#endSitting();
    this.#node = node;
    this.#sheet.hidden = !this.#hasAny && !this.#sitting;
    this.#sheet.classList.toggle("editing", this.#sitting !== null);
    setText(this.#text, comment);
    setText(find("#marks-text"), marks.map(describeMark).join(" "));
    setText(this.#button, comment ? gettext("Edit the comment") : gettext("Add a comment"));
  }

  /** Scrolls until the whole comment is in view, or as far as keeps the whole board there. */
  reveal() {
    if (!this.#node.step.comment) return;
    const margin = 12;
    const hidden = this.#text.getBoundingClientRect().bottom + margin - innerHeight;
    const board = find(".board-frame");
    const isSticky = getComputedStyle(board).position === "sticky";
    const { top } = (isSticky ? this.#sheet : board).getBoundingClientRect();
    if (hidden > 0) scrollBy(0, Math.min(hidden, top));
  }

  #open() {
    this.#sitting ??= {};
    this.#field.value = this.#node.step.comment ?? "";
    this.show(this.#node);
    this.#fitField();
    this.#field.focus();
  }

  #endSitting() {
    this.#sitting = null;
    this.makeRoomFor((this.#node.path()[0] ?? this.#node).descendants());
  }

  #close() {
    this.#endSitting();
    this.show(this.#node);
    this.#button.focus({ preventScroll: true });
  }

  #fitField() {
    const field = this.#field;
    if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}

/** @param {string} text gives roughly its length, with a line break as a line's worth */
function bulkOf(text) {
  return text.length + 40 * (text.split("\n").length - 1);
}
