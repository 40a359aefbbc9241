import { find, onClick, setText } from "../lib/dom.js";
import { describeMark } from "./annotations.js";

/** @import { Editor } from "./editor.js" */
/** @import { TreeNode } from "./tree.js" */

/** The comment beside the board. It is text to read until the reader asks to edit it. */
export class Comments {
  #panel = find("#comments");
  #text = find("#comment-text");
  #field = /** @type {HTMLTextAreaElement} */ (find("#comment"));
  #button = find("#edit-comment");
  #treeHasComments = false;
  #node;
  /** @type {object | null} a token for the open editor, whose edits are undone together */
  #editSession = null;

  /**
   * @param {TreeNode} node
   * @param {Editor} editor
   * @param {() => void} onOpen
   */
  constructor(node, editor, onOpen) {
    this.#node = node;
    this.#button.addEventListener("click", () => {
      onOpen();
      this.#open();
    });
    this.#field.addEventListener("input", () => {
      editor.comment(this.#node, this.#field.value, this.#editSession ?? {});
      this.#fitField();
    });
    this.#field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))) this.#close();
    });
    onClick("#comment-done", () => this.#close());
  }

  /**
   * Keeps room for a tree's longest comment, so that stepping does not move the controls below.
   * @param {TreeNode[]} nodes
   */
  reserveSpace(nodes) {
    const texts = nodes.map(({ step }) => step.comment ?? "");
    const longest = texts.reduce((one, other) =>
      displayLength(other) > displayLength(one) ? other : one,
    );
    this.#treeHasComments = longest !== "";
    find(".reading", this.#panel).dataset.longest = longest;
  }

  /** @param {TreeNode} node */
  show(node) {
    const { comment = "", marks = [] } = node.step;
    if (this.#editSession && (node !== this.#node || comment !== this.#field.value))
      this.#endEditSession();
    this.#node = node;
    this.#panel.hidden = !this.#treeHasComments && !this.#editSession;
    this.#panel.classList.toggle("editing", this.#editSession !== null);
    setText(this.#text, comment);
    setText(find("#marks-text"), marks.map(describeMark).join(" "));
    setText(this.#button, comment ? gettext("Edit the comment") : gettext("Add a comment"));
  }

  /** Scrolls until the whole comment is in view, or as far as keeps the whole board there. */
  reveal() {
    if (!this.#node.step.comment) return;
    const marginPx = 12;
    const overflowPx = this.#text.getBoundingClientRect().bottom + marginPx - innerHeight;
    const board = find(".board-frame");
    const isSticky = getComputedStyle(board).position === "sticky";
    const { top } = (isSticky ? this.#panel : board).getBoundingClientRect();
    if (overflowPx > 0) scrollBy(0, Math.min(overflowPx, top));
  }

  #open() {
    this.#editSession ??= {};
    this.#field.value = this.#node.step.comment ?? "";
    this.show(this.#node);
    this.#fitField();
    this.#field.focus();
  }

  #endEditSession() {
    this.#editSession = null;
    this.reserveSpace((this.#node.path()[0] ?? this.#node).descendants());
  }

  #close() {
    this.#endEditSession();
    this.show(this.#node);
    this.#button.focus({ preventScroll: true });
  }

  #fitField() {
    const field = this.#field;
    if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}

/**
 * Returns roughly how much room a text takes, in characters. A line break counts as a line.
 * @param {string} text
 */
function displayLength(text) {
  return text.length + 40 * (text.split("\n").length - 1);
}
