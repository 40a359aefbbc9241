import { postForJson, refusalMessage } from "../lib/http.js";
import { nodesOf } from "../study/tree.js";
import { Sandbox } from "./sandbox.js";

/** @import { TreeNode } from "../study/tree.js" */

const REPLY_AFTER_MS = 700;
const TAKE_BACK_AFTER_MS = 2000;

/** One lesson on its board. The server judges each turn, and whether it does the task. */
export class Attempt {
  #lesson;
  #onProgress;
  #solution;
  #sandbox;
  #timer = 0;
  /** @type {TreeNode | null} the turn whose verdict is awaited */
  #pendingTurn = null;
  /** @type {TreeNode | null} a wrong turn that is still on the board */
  #wrongTurn = null;

  /**
   * @param {HTMLElement} root
   * @param {LessonData} lesson
   * @param {(progress: Progress) => void} onProgress
   */
  constructor(root, lesson, onProgress) {
    this.#lesson = lesson;
    this.#onProgress = onProgress;
    this.#solution = nodesOf(lesson.tree);
    this.#sandbox = new Sandbox(root, lesson.tree, this.#start);
    this.#sandbox.explorer.played.listen((node) => this.#check(node));
    // A learner who tries again at once need not wait for the wrong turn to go.
    for (const type of ["pointerdown", "keydown"]) {
      root.addEventListener(type, () => this.#takeBack(), { capture: true });
    }
    this.restart();
  }

  restart() {
    this.cancelPending();
    this.#sandbox.showsCount = false;
    this.#sandbox.resumeAt(this.#start);
    this.#onProgress("trying");
  }

  showSolution() {
    this.restart();
    this.#sandbox.explorer.isLocked = true;
    this.#playTurns(this.#solution.slice(this.#lesson.start + 1), "solved");
  }

  cancelPending() {
    clearTimeout(this.#timer);
    this.#pendingTurn = this.#wrongTurn = null;
  }

  get #start() {
    return this.#solution[this.#lesson.start] ?? this.#solution[0];
  }

  /** @param {TreeNode} node */
  async #check(node) {
    const { explorer } = this.#sandbox;
    // The learner may have started again while the turn was on its way.
    if (node.parent !== explorer.node) return;
    this.cancelPending();
    this.#pendingTurn = node;
    explorer.isLocked = true;
    const answer = {
      lesson: this.#lesson.key,
      line: node
        .path()
        .slice(this.#lesson.start + 1)
        .map(({ text }) => text),
      has_drawn_ring: explorer.lastChoice?.move.includes(".") ?? false,
    };
    try {
      /** @type {LessonVerdict} */
      const verdict = await postForJson("/learn/", answer);
      if (this.#pendingTurn === node) this.#applyVerdict(node, verdict);
    } catch (error) {
      if (this.#pendingTurn === node) this.#sandbox.resumeAt(node.parent, refusalMessage(error));
    }
  }

  /**
   * @param {TreeNode} node
   * @param {LessonVerdict} verdict
   */
  #applyVerdict(node, { progress, reply }) {
    if (progress !== "failed")
      return this.#playTurns(reply ? [node.findOrAddChild(reply)] : [], progress);
    this.#wrongTurn = node;
    this.#timer = setTimeout(() => this.#takeBack(), TAKE_BACK_AFTER_MS);
    this.#onProgress(progress);
  }

  #takeBack() {
    const before = this.#wrongTurn?.parent;
    if (!before) return;
    this.cancelPending();
    this.#sandbox.resumeAt(before);
  }

  /**
   * Shows the turns one by one, and then reports the learner's progress.
   * @param {TreeNode[]} nodes
   * @param {Progress} progress
   */
  #playTurns([next, ...later], progress) {
    const sandbox = this.#sandbox;
    if (next) {
      this.#timer = setTimeout(() => {
        sandbox.explorer.show(next);
        this.#playTurns(later, progress);
      }, REPLY_AFTER_MS);
      return;
    }
    sandbox.explorer.isLocked = progress === "solved";
    sandbox.showsCount = progress === "solved" && this.#lesson.shows_count;
    sandbox.draw();
    this.#onProgress(progress);
  }
}
