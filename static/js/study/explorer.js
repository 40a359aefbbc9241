import { postForJson, refusalMessage } from "../lib/http.js";
import { moveText } from "../lib/notation.js";
import { layersOf } from "./layers.js";
import { Signal } from "./signal.js";
import { stepsOf } from "./tree.js";

/** @import { TreeNode } from "./tree.js" */

/**
 * A queued operation on a position. It returns the position that it leads to.
 * @typedef {(node: TreeNode) => TreeNode | Promise<TreeNode>} Job
 */

/** @typedef {{choice: MoveChoice} | {stop: Colour}} TurnRequest */

const DEBOUNCE_MS = 120;

/** Tracks which position of a tree is shown, and has the server judge moves from it. */
export class Explorer {
  /** @type {Signal} there is something new to draw */
  changed = new Signal();
  /** @type {Signal<TreeNode>} a turn has reached this node, which is about to be shown */
  played = new Signal();
  /** @type {Signal<Point>} a point was picked while no move could be made */
  picked = new Signal();

  refusal = "";
  isLocked = false;
  /** @type {MoveChoice | null} */
  lastChoice = null;
  /** @type {(MoveChoice & {colour: Colour}) | null} */
  pendingMove = null;
  /** @type {WeakMap<TreeNode, Ruling>} */
  rulings = new WeakMap();

  /** @type {WeakSet<TreeNode>} */
  #requested = new WeakSet();
  #timer = 0;
  /** @type {{job: Job, node: TreeNode}[]} a queue, whose first job is running */
  #jobs = [];

  /**
   * @param {TreeJson} tree gives the rules, size and set-up; its steps are ignored
   * @param {TreeNode} node
   */
  constructor(tree, node) {
    this.tree = tree;
    this.variant = tree.variant;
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
    return this.rulings.get(this.node);
  }

  get hints() {
    return this.ruling?.hints ?? null;
  }

  get layers() {
    return layersOf(this.path);
  }

  /** @param {() => void} draw is called now, and after each change */
  watch(draw) {
    this.changed.listen(draw);
    draw();
  }

  /** @param {TreeNode} node */
  show(node, refusal = "") {
    this.refusal = refusal;
    this.#moveTo(node);
  }

  /** Requests the shown position's hints and pools, once it has been shown for a moment. */
  requestRuling() {
    const { node } = this;
    clearTimeout(this.#timer);
    if (this.ruling || this.#requested.has(node)) return;
    this.#timer = setTimeout(async () => {
      this.#requested.add(node);
      try {
        this.rulings.set(node, await this.judge({}, node));
      } catch (error) {
        this.refusal = refusalMessage(error);
      }
      this.changed.emit();
    }, DEBOUNCE_MS);
  }

  /** @param {MoveChoice} choice */
  play(choice) {
    if (this.#jobs.length) return;
    this.lastChoice = choice;
    this.pendingMove = { ...choice, colour: this.node.step.to_move };
    this.#submitTurns([{ choice }]);
  }

  /** @param {Colour} colour */
  stop(colour) {
    if (this.colourToPlay) this.#submitTurns([{ stop: colour }]);
  }

  /** @param {TurnDetails[]} turns to be played one after another, from the position that is shown */
  playLine(turns) {
    if (!this.#jobs.length) this.#submitTurns(turns.map(requestOf));
  }

  /** @param {Point} point */
  onPickWithoutMove(point) {
    this.picked.emit(point);
  }

  /**
   * Returns what stands for a node now, in a tree that edits may have changed since.
   * @param {TreeNode} node
   */
  current(node) {
    return node;
  }

  /** Lets rulings that could not be fetched be asked for again. */
  retryRulings() {
    this.#requested = new WeakSet();
  }

  /**
   * Puts a judged turn in the tree.
   * @param {TreeNode} from
   * @param {StepJson} step
   */
  addStep(from, step) {
    return from.findOrAddChild(step);
  }

  /**
   * @param {object} change a turn or a set-up. Without one, the ruling has no step.
   * @param {TreeNode} node
   * @returns {Promise<Ruling & {step: StepJson}>}
   */
  judge(change, node) {
    return this.request("/studies/judge/", change, node);
  }

  /**
   * Posts a request about a position, with the line that leads to it, and returns the response.
   * @param {string} path
   * @param {object} body
   * @param {TreeNode} node
   */
  async request(path, body, node) {
    const tree = { ...this.tree, steps: stepsOf(node.path()) };
    for (const step of tree.steps) step.comment = step.marks = undefined;
    return postForJson(path, { tree, ...body });
  }

  /**
   * Runs a job after those before it, so that on a slow connection no edit is lost or lands on
   * another position. The job gets the position that was shown when it was queued, or the one that
   * the earlier jobs led to from there.
   * @param {Job} job
   */
  enqueue(job) {
    this.#jobs.push({ job, node: this.node });
    if (this.#jobs.length > 1) return;
    this.refusal = "";
    this.#runJobs();
  }

  /**
   * Resolves once all the jobs queued so far are done.
   * @returns {Promise<void>}
   */
  whenIdle() {
    return new Promise((resolve) => {
      this.enqueue((node) => {
        resolve();
        return node;
      });
    });
  }

  async #runJobs() {
    for (let next = this.#jobs[0]; next; next = this.#jobs[0]) {
      const { job, node } = next;
      let result = node;
      try {
        result = await job(this.current(node));
      } catch (error) {
        this.refusal = refusalMessage(error);
      } finally {
        this.#jobs.shift();
      }
      for (const later of this.#jobs) if (later.node === node) later.node = result;
      this.#moveTo(this.node === this.current(node) ? result : this.node);
    }
  }

  /** @param {TreeNode} wanted */
  #moveTo(wanted) {
    const node = this.current(wanted);
    Object.assign(this, { node, path: node.path(), line: node.line() });
    this.changed.emit();
  }

  /** @param {TurnRequest[]} turns */
  #submitTurns(turns) {
    this.enqueue(async (from) => {
      let node = from;
      for (const turn of turns) {
        const ruling = await this.judge(turn, node).finally(() => {
          this.pendingMove = null;
        });
        node = this.addStep(node, ruling.step);
        this.rulings.set(node, ruling);
      }
      if (node !== from) this.played.emit(node);
      return node;
    });
  }
}

/**
 * Returns what asks the server to judge a turn again.
 * @param {TurnDetails} turn
 * @returns {TurnRequest}
 */
export function requestOf(turn) {
  if (turn.kind === "stop") return { stop: turn.colour };
  return { choice: { move: moveText(turn), enclose: [], enclose_all: false } };
}
