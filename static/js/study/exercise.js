import { html } from "../lib/dom.js";
import { Signal } from "./signal.js";
import { isTurn } from "./tree.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

const REPLY_DELAY_MS = 500;

/**
 * Hides what follows a position, and checks the reader's moves against the author's lines. The
 * reader plays the side that is to move there. The first move at each fork is right, and so is any
 * that the author has accepted.
 */
export class Exercise {
  /** @type {Prompt["choices"]} what is offered once it is solved */
  onward = [];
  /** @type {Signal<void>} */
  answerShown = new Signal();

  #state;
  /** @type {string | null} the key of its first position, while it is being solved */
  #startKey = null;
  /** @type {Set<string>} the keys of the nodes that the reader has been shown */
  #seen = new Set();
  #isOver = false;
  #showsAnswer = false;
  #timer = 0;

  /**
   * It must be made before the parts that draw the tree.
   * @param {StudyState} state
   */
  constructor(state) {
    this.#state = state;
    state.edited.listen(() => this.#conceal());
    state.changed.listen(() => this.#revealPath());
    state.played.listen((node) => this.#replyTo(node));
  }

  get start() {
    const { editable, root } = this.#state;
    return this.#startKey === null ? null : (editable.nodeAt(this.#startKey) ?? root);
  }

  /** Whether anything is still hidden, which the computer must not give away. */
  get isUnsolved() {
    return this.#startKey !== null && !this.#isOver;
  }

  /**
   * @param {string | null} key null shows the whole tree
   * @param {boolean} keepsPlace as for a follower, who would otherwise have wandered off
   */
  begin(key, keepsPlace) {
    if (key === this.#startKey) return;
    [this.#startKey, this.#isOver, this.#showsAnswer] = [key, false, false];
    this.#seen.clear();
    for (const node of this.#state.root.descendants()) node.isHidden = false;
    if (this.start && !keepsPlace) this.#state.select(this.start);
    this.#state.showReshaped();
  }

  /**
   * The nodes from its first position to a later one. None if that is not within it.
   * @param {TreeNode} node
   */
  lineTo(node) {
    const path = node.path();
    return path.slice(path.indexOf(this.start ?? node) + 1 || path.length);
  }

  /**
   * The reader's moves on the way to a node, as far as they are right.
   * @param {TreeNode} node
   */
  rightMovesTo(node) {
    const wrong = this.#firstWrongMove(node);
    return this.lineTo(wrong?.parent ?? node).filter((each) => this.#isReaders(each));
  }

  marks() {
    return [];
  }

  /** @returns {Prompt | null} */
  prompt() {
    const [{ start }, { node, path }] = [this, this.#state];
    if (!start) return null;
    const again = { label: gettext("Try again"), action: () => this.#state.select(start) };
    const reveal = { label: gettext("Show the answer"), action: () => this.#reveal() };
    if (!path.includes(start)) {
      const go = { ...again, label: gettext("Go to the exercise") };
      return { ...promptOf(gettext("This chapter is an exercise"), "", [go]), isReminder: true };
    }
    if (this.#showsAnswer)
      return promptOf(
        gettext("The author's answer"),
        gettext("Step through the moves to see it."),
        this.onward,
      );
    const wrong = this.#firstWrongMove(node);
    if (wrong) {
      const back = { ...again, action: () => this.#state.select(wrong.parent ?? start) };
      const right = wrong.parent?.children[0];
      const isRightDot = right !== wrong && right?.text.slice(0, 3) === wrong.text.slice(0, 3);
      const hint = isRightDot
        ? gettext("The dot is right, but not the realms closed with it.")
        : "";
      return promptOf(gettext("That is not the move"), hint, [back, reveal]);
    }
    if (this.#isSolvedAt(node)) return promptOf(gettext("Solved!"), "", [...this.onward, again]);
    const colour = start.step.to_move;
    if (node.step.to_move !== colour) return promptOf(gettext("Right!"), "", []);
    const title =
      colour === "blue" ? gettext("Find the move for Blue") : gettext("Find the move for Red");
    const stop = { label: "STOP", action: () => this.#state.stop(colour) };
    const stops = this.#state.variant === "no-territory" ? [stop] : [];
    return promptOf(title, node === start ? "" : gettext("Right so far. Go on."), [
      reveal,
      ...stops,
    ]);
  }

  /** @param {TreeNode} node */
  #firstWrongMove(node) {
    return this.lineTo(node).find((each) => {
      const isAccepted = each.parent?.children[0] === each || each.isRight;
      return each.isPrivate || (this.#isReaders(each) && !isAccepted);
    });
  }

  /** @param {TreeNode} node */
  #isReaders({ step }) {
    return isTurn(step) && step.colour === this.start?.step.to_move;
  }

  /** @param {TreeNode} node */
  #isSolvedAt(node) {
    const isWithin = node !== this.start && node.path().some((each) => each === this.start);
    return isWithin && !authorsNext(node) && !this.#firstWrongMove(node);
  }

  /**
   * Plays on until the reader is to move. After a wrong move, that shows the author's refutation.
   * @param {TreeNode} node
   */
  #replyTo(node) {
    const [{ start }, reply] = [this, authorsNext(node)];
    clearTimeout(this.#timer);
    if (!start || !reply || this.#showsAnswer || !node.path().slice(0, -1).includes(start)) return;
    if (this.#isReaders(reply)) return;
    this.#timer = setTimeout(() => {
      if (this.#state.node !== node) return;
      this.#state.show(reply);
      this.#replyTo(reply);
    }, REPLY_DELAY_MS);
  }

  #reveal() {
    const before = this.#firstWrongMove(this.#state.node)?.parent ?? this.#state.node;
    this.#isOver = this.#showsAnswer = true;
    this.answerShown.emit();
    this.#state.select(authorsNext(before) ?? before);
    this.#state.showReshaped();
  }

  #revealPath() {
    if (!this.isUnsolved) return;
    const { node, path } = this.#state;
    const hidden = path.filter((each) => each.isHidden);
    for (const { key } of hidden) this.#seen.add(key);
    this.#isOver = this.#isSolvedAt(node);
    if (hidden.length || this.#isOver) this.#state.showReshaped();
  }

  #conceal() {
    for (const node of this.start?.descendants().slice(1) ?? [])
      node.isHidden = !(this.#isOver || node.isPrivate || this.#seen.has(node.key));
  }
}

/** @param {TreeNode} node */
function authorsNext({ children }) {
  return children.find((child) => !child.isPrivate);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {Prompt["choices"]} choices
 * @returns {Prompt}
 */
function promptOf(title, text, choices) {
  return { title, body: text ? [html("p", {}, text)] : [], choices };
}
