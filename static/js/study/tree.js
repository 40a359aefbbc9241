import { setUpLayer, turnLayer } from "../board/layers.js";
import { moveText } from "../lib/notation.js";

/** @import { Layer } from "../board/layers.js" */

const LETTERS = { blue: "B", red: "W" };

/** One position in a tree of variations. Nothing here recurses, since a line may be very long. */
export class TreeNode {
  /** @type {TreeNode[]} the first continues the line */
  children = [];
  number = 0;
  /** These four are set only in an `EditableTree`, whose records explain them. */
  key = "";
  isPlayed = false;
  isRight = false;
  isPrivate = false;
  /** Whether it would give an exercise's answer away. */
  isHidden = false;

  /**
   * @param {StepJson} step
   * @param {TreeNode | null} parent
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

  get shownChildren() {
    return this.children.filter((child) => !child.isHidden);
  }

  /** Returns the nodes from the root to this one. */
  path() {
    /** @type {TreeNode[]} */
    const path = [this];
    for (let node = this.parent; node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** Returns the path to this node, continued through each first child to the end. */
  line() {
    const line = this.path();
    for (let node = this.shownChildren[0]; node; node = node.shownChildren[0]) line.push(node);
    return line;
  }

  /** Returns the last node of the main line before this one's path leaves it, if it does. */
  fork() {
    return this.path().find((node) => node.parent && node.parent.children[0] !== node)?.parent;
  }

  /**
   * Returns the child that a step leads to, and adds it if it is new.
   * @param {StepJson} step
   */
  findOrAddChild(step) {
    const text = textOf(step);
    return this.children.find((child) => child.text === text) ?? new TreeNode(step, this);
  }

  /**
   * Returns this root's nodes that match a line of another tree, up to the first that is missing.
   * @param {TreeNode[]} line
   */
  matchLine(line) {
    /** @type {TreeNode[]} */
    const found = [this];
    for (const { text } of line.slice(1)) {
      const next = found.at(-1)?.children.find((child) => child.text === text);
      if (!next) break;
      found.push(next);
    }
    return found;
  }

  /** Returns this node and all that follow it, each parent before its children. */
  descendants() {
    const found = [];
    /** @type {TreeNode[]} */
    const stack = [this];
    for (let node = stack.pop(); node; node = stack.pop()) {
      found.push(node);
      stack.push(...[...node.children].reverse());
    }
    return found;
  }
}

/**
 * @param {TreeJson} tree
 * @returns {[TreeNode, ...TreeNode[]]} a node for each step, so the root comes first
 */
export function nodesOf({ steps, set_up }) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const step of steps) {
    const parent = nodes[step.parent] ?? null;
    nodes.push(new TreeNode({ ...step }, parent, parent ? undefined : setUpLayer(set_up)));
  }
  return /** @type {[TreeNode, ...TreeNode[]]} */ (nodes);
}

/**
 * @param {TreeNode[]} nodes each parent before its children
 * @returns {StepJson[]}
 */
export function stepsOf(nodes) {
  /** @type {Map<TreeNode | null, number>} */
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  return nodes.map((node) => ({ ...node.step, parent: indexes.get(node.parent) ?? -1 }));
}

/**
 * Whether a step is a move or a STOP, and not a set-up or a mere comment.
 * @param {StepJson} step
 * @returns {step is MoveStep | StopStep}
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
  if (step.kind === "set-up") return setUpLayer(step, step.realms);
  return step.kind ? turnLayer(step, number) : { dots: [], realms: [] };
}

/**
 * Returns a step as it is written in a link.
 * @param {StepJson} step
 */
export function textOf(step) {
  if (!step.kind) return "-";
  if (step.kind === "set-up") {
    return `S${step.blue}.${step.red}.${step.empty}.${LETTERS[step.to_move]}`;
  }
  const letter = LETTERS[step.colour];
  if (step.kind === "stop") return `${letter}stop`;
  return letter + moveText(step);
}
