import { setUpLayer, turnLayer } from "../board/layers.js";

/** @import { Layer } from "../board/layers.js" */

const LETTERS = { blue: "B", red: "W" };

/** One position in a tree of variations. Nothing here recurses, since a line may be very long. */
export class Node {
  /** @type {Node[]} the first continues the line */
  children = [];
  number = 0;

  /**
   * @param {StepJson} step
   * @param {Node | null} parent
   * @param {Layer} [layer]
   */
  constructor(step, parent, layer) {
    this.step = step;
    this.parent = parent;
    this.number = (parent?.number ?? 0) + (isTurn(step) ? 1 : 0);
    this.layer = layer ?? layerOf(step, this.number);
    parent?.children.push(this);
  }

  /** The step that leads here, as a link writes it. */
  get text() {
    return textOf(this.step);
  }

  /** Whether the step that leads here closes a realm. */
  get captures() {
    return isTurn(this.step) && this.step.realms.length > 0;
  }

  /** From the root to this node. */
  path() {
    /** @type {Node[]} */
    const path = [this];
    for (let node = this.parent; node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** The path, and then the line that continues it. */
  line() {
    const line = this.path();
    for (let node = this.children[0]; node; node = node.children[0]) line.push(node);
    return line;
  }

  /** @param {StepJson} step leads to a child, which is made if it is new */
  follow(step) {
    const text = textOf(step);
    return this.children.find((child) => child.text === text) ?? new Node(step, this);
  }

  /** @param {Node[]} line of another tree with the same root; gives as much of it as is in this one */
  along(line) {
    /** @type {Node[]} */
    const found = [this];
    for (const { text } of line.slice(1)) {
      const next = found.at(-1)?.children.find((child) => child.text === text);
      if (!next) break;
      found.push(next);
    }
    return found;
  }

  remove() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
  }

  makeMainLine() {
    for (const node of this.path()) {
      node.remove();
      node.parent?.children.unshift(node);
    }
  }

  /** This node and all that follows it, each parent before its children. */
  descendants() {
    const found = [];
    /** @type {Node[]} */
    const waiting = [this];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      found.push(node);
      waiting.push(...[...node.children].reverse());
    }
    return found;
  }
}

/**
 * @param {TreeJson} tree
 * @returns {[Node, ...Node[]]} a node for each step, so the root comes first
 */
export function nodesOf({ steps, set_up }) {
  /** @type {Node[]} */
  const nodes = [];
  for (const step of steps) {
    const parent = nodes[step.parent] ?? null;
    nodes.push(new Node({ ...step }, parent, parent ? undefined : setUpLayer(set_up)));
  }
  return /** @type {[Node, ...Node[]]} */ (nodes);
}

/**
 * @param {Node[]} nodes each parent before its children
 * @returns {StepJson[]}
 */
export function stepsOf(nodes) {
  /** @type {Map<Node | null, number>} */
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  return nodes.map((node) => ({ ...node.step, parent: indexes.get(node.parent) ?? -1 }));
}

/**
 * Whether a step is a move or a STOP, and not a set-up or a mere comment.
 * @param {StepJson} step
 * @returns {step is StepJson & TurnDetails}
 */
export function isTurn(step) {
  return step.kind === "move" || step.kind === "stop";
}

/**
 * @param {StepJson} step
 * @param {number} number
 * @returns {Layer}
 */
function layerOf(step, number) {
  if (step.kind === "set-up") return { ...setUpLayer(step), realms: step.realms };
  return step.kind ? turnLayer(step, number) : { dots: [], realms: [] };
}

/** @param {StepJson} step */
export function textOf(step) {
  if (!step.kind) return "-";
  if (step.kind === "set-up") {
    return `S${step.blue}.${step.red}.${step.empty}.${LETTERS[step.to_move]}`;
  }
  const letter = LETTERS[step.colour];
  if (step.kind === "stop") return `${letter}stop`;
  const rings = step.realms.filter(({ owner }) => owner === step.colour).map(({ ring }) => ring);
  return letter + [step.dot, ...rings].join(".");
}
