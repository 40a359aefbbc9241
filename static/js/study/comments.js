import { find, onClick, setText } from "../lib/dom.js";
import { describeMark } from "./annotations.js";

/** @import { StudyState } from "./state.js" */

/** The comment beside the board. It is text to read until the reader asks to edit it. */
export class Comments {
  #panel = find("#comments");
  #text = find("#comment-text");
  #field = /** @type {HTMLTextAreaElement} */ (find("#comment"));
  #button = find("#edit-comment");
  #reading = find(".reading", this.#panel);
  #state;
  /** @type {{key: string, hasClashed?: boolean} | null} the open editor, undone as one edit */
  #editSession = null;

  /** @param {StudyState} state */
  constructor(state) {
    this.#state = state;
    this.#button.addEventListener("click", () => this.#open());
    this.#field.addEventListener("input", () => {
      if (this.#editSession?.hasClashed) state.commentClashed.emit(this.#field.value);
      else state.comment(this.#field.value, this.#editSession ?? {});
      this.#fitField();
    });
    this.#field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))) this.#close();
    });
    onClick("#comment-done", () => this.#close());
    this.#reserveSpace();
    state.annotated.listen(() => this.#editSession || this.#reserveSpace());
    state.edited.listen(() => this.#reserveSpace());
    state.watch(() => this.#draw());
  }

  /** Keeps room for the tree's longest comment, so that stepping does not move the controls below. */
  #reserveSpace() {
    const nodes = this.#state.root.descendants();
    const longest = nodes.reduce(
      (text, node) => longer(text, node.isHidden ? "" : node.step.comment),
      "",
    );
    if (longest !== this.#reading.dataset.longest) this.#reading.dataset.longest = longest;
  }

  #draw() {
    const { node } = this.#state;
    const { comment = "", marks = [] } = node.step;
    if (node.key !== this.#editSession?.key || !this.#state.mayEdit) this.#endEditSession();
    else if (comment !== this.#field.value) this.#onChangedElsewhere(comment);
    this.#panel.hidden = !this.#reading.dataset.longest && !this.#editSession;
    this.#panel.classList.toggle("editing", this.#editSession !== null);
    setText(this.#text, comment);
    setText(find("#marks-text"), marks.map(describeMark).join(" "));
    setText(this.#button, comment ? gettext("Edit the comment") : gettext("Add a comment"));
  }

  /**
   * Someone who is typing goes on. Once the two texts differ, theirs is kept apart from the study's.
   * @param {string} comment
   */
  #onChangedElsewhere(comment) {
    const [field, session] = [this.#field, this.#editSession];
    if (!session || document.activeElement !== field) return this.#endEditSession();
    session.hasClashed ||= !comment.includes(field.value);
    if (session.hasClashed) return;
    const caret = comment.indexOf(field.value) + field.selectionEnd;
    field.value = comment;
    field.setSelectionRange(caret, caret);
  }

  /** Scrolls until the whole comment is in view, or as far as keeps the whole board there. */
  reveal() {
    if (!this.#state.node.step.comment) return;
    const marginPx = 12;
    const overflowPx = this.#text.getBoundingClientRect().bottom + marginPx - innerHeight;
    const board = find(".board-frame");
    const isSticky = getComputedStyle(board).position === "sticky";
    const { top } = (isSticky ? this.#panel : board).getBoundingClientRect();
    if (overflowPx > 0) scrollBy(0, Math.min(overflowPx, top));
  }

  #open() {
    this.#editSession = { key: this.#state.node.key };
    this.#field.value = this.#state.node.step.comment ?? "";
    this.#draw();
    this.#fitField();
    this.#field.focus();
  }

  #endEditSession() {
    if (!this.#editSession) return;
    this.#editSession = null;
    this.#reserveSpace();
  }

  #close() {
    this.#endEditSession();
    this.#draw();
    this.#button.focus({ preventScroll: true });
  }

  #fitField() {
    const field = this.#field;
    if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}

/** @param {string} one */
function longer(one, other = "") {
  return other && displayLength(other) > displayLength(one) ? other : one;
}

/**
 * Returns roughly how much room a text takes, in characters. A line break counts as a line.
 * @param {string} text
 */
function displayLength(text) {
  return text.length + 40 * (text.split("\n").length - 1);
}
