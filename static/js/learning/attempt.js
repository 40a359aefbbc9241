import { post, reasonOf } from "../lib/http.js";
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
 * @property {string} hint
 * @property {TreeJson} tree
 * @property {number} start
 * @property {boolean} shows_count
 *
 * @typedef {"trying" | "failed" | "solved"} Progress
 * @typedef {{progress: Progress, reply: StepJson | null}} Verdict
 */

const REPLY_AFTER_MS = 700;
const TAKE_BACK_AFTER_MS = 2000;

/** One lesson on its board. The server judges each turn, and whether it does the task. */
export class Attempt {
  #lesson;
  #report;
  #solution;
  #sandbox;
  #timer = 0;
  /** @type {Node | null} the turn whose verdict is awaited */
  #asked = null;
  /** @type {Node | null} a wrong turn that is still on the board */
  #wrong = null;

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
    this.#sandbox.explorer.played = (node) => this.#check(node);
    // A learner who tries again at once need not wait for the wrong turn to go.
    for (const type of ["pointerdown", "keydown"]) {
      root.addEventListener(type, () => this.#takeBack(), { capture: true });
    }
    this.restart();
  }

  restart() {
    this.leave();
    this.#sandbox.showsCount = false;
    this.#sandbox.surface.mover.cancel();
    this.#resumeAt(this.#start);
    this.#report("trying");
  }

  showSolution() {
    this.restart();
    this.#sandbox.explorer.isLocked = true;
    this.#playOut(this.#solution.slice(this.#lesson.start + 1), "solved");
  }

  leave() {
    clearTimeout(this.#timer);
    this.#asked = this.#wrong = null;
  }

  get #start() {
    return this.#solution[this.#lesson.start] ?? this.#solution[0];
  }

  /** @param {Node} node */
  async #check(node) {
    const { explorer } = this.#sandbox;
    // The learner may have started again while the turn was on its way.
    if (node.parent !== explorer.node) return;
    this.leave();
    this.#asked = node;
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
      /** @type {Verdict} */
      const verdict = await (await post("/learn/", answer)).json();
      if (this.#asked === node) this.#follow(node, verdict);
    } catch (error) {
      if (this.#asked !== node) return;
      this.#resumeAt(node.parent);
      explorer.refusal = reasonOf(error);
      this.#sandbox.draw();
    }
  }

  /**
   * @param {Node} node
   * @param {Verdict} verdict
   */
  #follow(node, { progress, reply }) {
    if (progress !== "failed") return this.#playOut(reply ? [node.follow(reply)] : [], progress);
    this.#wrong = node;
    this.#timer = setTimeout(() => this.#takeBack(), TAKE_BACK_AFTER_MS);
    this.#report(progress);
  }

  #takeBack() {
    const before = this.#wrong?.parent;
    if (!before) return;
    this.leave();
    this.#sandbox.surface.mover.cancel();
    this.#resumeAt(before);
  }

  /** @param {Node} node */
  #resumeAt(node) {
    this.#sandbox.explorer.isLocked = false;
    this.#sandbox.explorer.show(node);
  }

  /**
   * Shows the turns one by one, and then says where they leave the learner.
   * @param {Node[]} nodes
   * @param {Progress} progress
   */
  #playOut([next, ...later], progress) {
    const sandbox = this.#sandbox;
    if (next) {
      this.#timer = setTimeout(() => {
        sandbox.explorer.show(next);
        this.#playOut(later, progress);
      }, REPLY_AFTER_MS);
      return;
    }
    sandbox.explorer.isLocked = progress === "solved";
    sandbox.showsCount = progress === "solved" && this.#lesson.shows_count;
    sandbox.draw();
    this.#report(progress);
  }
}
