import { post, reasonOf } from "../lib/http.js";
import { stepsOf } from "./tree.js";

/** @import { Node } from "./tree.js" */

const ASK_AFTER = 120;

/** The position that is shown of a tree. Moves from it are judged by the server. */
export class Explorer {
  refusal = "";
  isLocked = false;
  /** @type {Choice | null} */
  lastChoice = null;
  /** @type {(Choice & {colour: Colour}) | null} */
  pendingMove = null;
  /** @type {(node: Node, isNew: boolean) => void} called with each node that a move reaches */
  played = () => {};

  #terms;
  #changed;
  /** @type {WeakMap<Node, Ruling>} */
  #rulings = new WeakMap();
  /** @type {WeakSet<Node>} */
  #asked = new WeakSet();
  #timer = 0;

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
    return this.pendingMove || this.isLocked ? null : this.node.step.to_move;
  }

  get ruling() {
    return this.#rulings.get(this.node);
  }

  get hints() {
    return this.ruling?.hints ?? null;
  }

  get layers() {
    return this.path.map((node) => node.layer);
  }

  /** @param {Node} node */
  show(node) {
    Object.assign(this, { node, path: node.path(), line: node.line(), refusal: "" });
    this.#changed();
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
    }, ASK_AFTER);
  }

  /** @param {Choice} choice */
  play(choice) {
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
    for (const step of tree.steps) step.comment = undefined;
    return (await post(path, { tree, ...question })).json();
  }

  /** @param {{choice: Choice} | {stop: Colour}} turn */
  async #take(turn) {
    const from = this.node;
    try {
      /** @type {Ruling & {step: StepJson}} */
      const ruling = await this.ask("/studies/judge/", turn, from);
      const known = from.children.length;
      const node = from.follow(ruling.step);
      this.#rulings.set(node, ruling);
      this.pendingMove = null;
      this.played(node, from.children.length > known);
      this.show(this.node === from ? node : this.node);
    } catch (error) {
      this.pendingMove = null;
      this.refusal = reasonOf(error);
      this.#changed();
    }
  }
}
