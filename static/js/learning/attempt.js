import { nodesOf } from "../study/tree.js";
import { Sandbox } from "./sandbox.js";

/** @import { Node } from "../study/tree.js" */

/**
 * As studies/examples.py writes it.
 * @typedef {object} Lesson
 * @property {string} key
 * @property {string} title
 * @property {string} task
 * @property {string} moral
 * @property {TreeJson} tree
 * @property {number} start
 * @property {boolean} takes_any_dot
 * @property {boolean} needs_drawn_ring
 * @property {boolean} shows_count
 *
 * @typedef {"trying" | "failed" | "solved"} Progress
 */

const PAUSE = 700;

/** One lesson on its board. The server judges each move, and this compares it with the solution. */
export class Attempt {
  #lesson;
  #report;
  #solution;
  #sandbox;
  #timer = 0;
  #isShowing = false;

  /**
   * @param {HTMLElement} root
   * @param {Lesson} lesson
   * @param {(progress: Progress) => void} report
   */
  constructor(root, lesson, report) {
    this.#lesson = lesson;
    this.#report = report;
    this.#solution = nodesOf(lesson.tree);
    this.#sandbox = new Sandbox(root, lesson.tree, this.#start);
    this.#sandbox.explorer.played = (node) => this.#judge(node);
    this.restart();
  }

  restart() {
    this.leave();
    this.#isShowing = this.#sandbox.showsCount = this.#sandbox.explorer.isLocked = false;
    this.#sandbox.surface.mover.cancel();
    this.#sandbox.explorer.show(this.#start);
    this.#report("trying");
  }

  showSolution() {
    this.restart();
    this.#isShowing = true;
    this.#goOn(this.#start);
  }

  leave() {
    clearTimeout(this.#timer);
  }

  get #start() {
    return this.#solution[this.#lesson.start] ?? this.#solution[0];
  }

  /** @param {Node} node */
  #judge(node) {
    const { step } = node;
    const wanted = this.#solution[node.path().length - 1]?.step;
    const { takes_any_dot, needs_drawn_ring } = this.#lesson;
    const isSameDot = step.kind !== "move" || (wanted?.kind === "move" && wanted.dot === step.dot);
    const reply = this.#solution[node.path().length]?.step;
    const blocksReply = step.kind === "move" && reply?.kind === "move" && reply.dot === step.dot;
    const isRight =
      !blocksReply &&
      wanted?.kind === step.kind &&
      (takes_any_dot || isSameDot) &&
      wanted?.score.blue === step.score.blue &&
      wanted.score.red === step.score.red &&
      (!needs_drawn_ring || this.#sandbox.explorer.lastChoice?.move.includes("."));
    this.#sandbox.explorer.isLocked = true;
    if (isRight) this.#goOn(node);
    else this.#report("failed");
  }

  /** @param {Node} node */
  #goOn(node) {
    const { explorer } = this.#sandbox;
    const next = this.#solution[node.path().length]?.step;
    if (!next?.kind) {
      this.#sandbox.showsCount = this.#lesson.shows_count;
      return this.#report("solved");
    }
    explorer.isLocked = next.colour === "red" || this.#isShowing;
    if (!explorer.isLocked) return;
    this.#timer = setTimeout(() => {
      const reached = node.follow(next);
      this.#goOn(reached);
      explorer.show(reached);
    }, PAUSE);
  }
}
