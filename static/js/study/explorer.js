import { postForJson, reasonOf } from "../lib/http.js";
import { layersOf } from "./layers.js";
import { stepsOf } from "./tree.js";

/** @import { Node } from "./tree.js" */

/** @typedef {(node: Node) => Node | Promise<Node>} Job gives the position that it leads to */

const ASK_AFTER_MS = 120;

/** The position that is shown of a tree. Moves from it are judged by the server. */
export class Explorer {
  refusal = "";
  isLocked = false;
  /** @type {Choice | null} */
  lastChoice = null;
  /** @type {(Choice & {colour: Colour}) | null} */
  pendingMove = null;
  /** @type {(node: Node) => void} called with each node that a move reaches */
  played = () => {};
  /** @type {(from: Node, step: StepJson) => Node} puts a judged move in the tree */
  follow = (from, step) => from.follow(step);
  /** @type {(point: Point) => void} */
  pickedWithoutMove = () => {};

  #terms;
  #changed;
  /** @type {WeakMap<Node, Ruling>} */
  #rulings = new WeakMap();
  /** @type {WeakSet<Node>} */
  #asked = new WeakSet();
  #timer = 0;
  /** @type {{job: Job, node: Node}[]} the first is under way */
  #jobs = [];

  /**
   * @param {TreeJson} terms all but its steps
   * @param {Node} node
   * @param {() => void} changed
   */
  constructor(terms, node, changed) {
    this.#terms = terms;
    this.#changed = changed;
    this.variant = terms.variant;
    this.node = node;
    this.path = node.path();
    this.line = node.line();
  }

  get positionKey() {
    return this.node;
  }

  get colourToPlay() {
    return this.#jobs.length || this.isLocked ? null : this.node.step.to_move;
  }

  get ruling() {
    return this.rulingOn(this.node);
  }

  /** @param {Node} node */
  rulingOn(node) {
    return this.#rulings.get(node);
  }

  /**
   * @param {Node} node
   * @param {Ruling} ruling
   */
  keepRuling(node, ruling) {
    this.#rulings.set(node, ruling);
  }

  get hints() {
    return this.ruling?.hints ?? null;
  }

  get layers() {
    return layersOf(this.path);
  }

  /** @param {Node} node */
  show(node) {
    this.refusal = "";
    this.#moveTo(node);
  }

  /** Asks for hints and pools, once the position has stayed for a moment. */
  wantRuling() {
    const { node } = this;
    clearTimeout(this.#timer);
    if (this.ruling || this.#asked.has(node)) return;
    this.#timer = setTimeout(async () => {
      this.#asked.add(node);
      try {
        this.#rulings.set(node, await this.ask("/studies/judge/", {}, node));
      } catch (error) {
        this.refusal = reasonOf(error);
      }
      this.#changed();
    }, ASK_AFTER_MS);
  }

  /** @param {Choice} choice */
  play(choice) {
    if (this.#jobs.length) return;
    this.lastChoice = choice;
    this.pendingMove = { ...choice, colour: this.node.step.to_move };
    this.#take({ choice });
  }

  /** @param {Colour} colour */
  stop(colour) {
    if (this.colourToPlay) this.#take({ stop: colour });
  }

  /**
   * @param {Node[]} nodes
   * @returns {TreeJson}
   */
  draftOf(nodes) {
    return { ...this.#terms, steps: stepsOf(nodes) };
  }

  /**
   * @param {string} path
   * @param {object} question
   * @param {Node} node the position that it is about
   */
  async ask(path, question, node) {
    const tree = this.draftOf(node.path());
    for (const step of tree.steps) step.comment = step.marks = undefined;
    return postForJson(path, { tree, ...question });
  }

  /**
   * Does a job once those before it are done, so that nothing asked for on a slow line is lost or
   * lands on another position. A job gets the position that was shown when it was asked for, or
   * what the earlier jobs have made of that.
   * @param {Job} job
   */
  enqueue(job) {
    this.#jobs.push({ job, node: this.node });
    if (this.#jobs.length > 1) return;
    this.refusal = "";
    this.#work();
  }

  /** @returns {Promise<void>} once all that has been asked for so far is done */
  settled() {
    return new Promise((resolve) => {
      this.enqueue((node) => {
        resolve();
        return node;
      });
    });
  }

  async #work() {
    for (let next = this.#jobs[0]; next; next = this.#jobs[0]) {
      const { job, node } = next;
      let reached = node;
      try {
        reached = await job(node);
      } catch (error) {
        this.refusal = reasonOf(error);
      } finally {
        this.#jobs.shift();
      }
      for (const later of this.#jobs) if (later.node === node) later.node = reached;
      this.#moveTo(this.node === node ? reached : this.node);
    }
  }

  /** @param {Node} node */
  #moveTo(node) {
    Object.assign(this, { node, path: node.path(), line: node.line() });
    this.#changed();
  }

  /** @param {{choice: Choice} | {stop: Colour}} turn */
  #take(turn) {
    this.enqueue(async (from) => {
      /** @type {Ruling & {step: StepJson}} */
      const ruling = await this.ask("/studies/judge/", turn, from).finally(() => {
        this.pendingMove = null;
      });
      const node = this.follow(from, ruling.step);
      this.keepRuling(node, ruling);
      this.played(node);
      return node;
    });
  }
}
