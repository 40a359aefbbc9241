import { setUpLayer } from "../board/layers.js";
import { Refusal } from "../lib/http.js";
import { randomId } from "../lib/random-id.js";
import { hashOf } from "./hash.js";
import { effectOf, isSameChoice } from "./operations.js";
import { Records, ROOT_KEY } from "./records.js";
import { Signal } from "./signal.js";
import { TreeNode, textOf } from "./tree.js";

/** @import { Operation } from "./operations.js" */
/** @import { NodeRecord, Patch } from "./records.js" */

/** @typedef {Operation & {id: string}} MadeOperation */

/**
 * A tree that operations change. It shows what is stored, then this page's edits that the server
 * has yet to confirm, and then the lines that only this page has. When the stored tree changes, the
 * other two are laid over it afresh, so every page ends with what the server has.
 */
export class EditableTree {
  /** @type {Signal<{isReshaped: boolean, annotated: TreeNode[]}>} */
  changed = new Signal();

  #stored = new Records();
  #edited = new Records(this.#stored);
  #shown = new Records(this.#edited);
  /** @type {MadeOperation[]} */
  #pending = [];
  /** @type {Operation[]} */
  #private = [];
  /** @type {Map<string, TreeNode>} */
  #nodes = new Map();
  #hasServer;
  #marksVariations;

  /**
   * @param {TreeJson} tree
   * @param {ChapterData} [chapter] without it the tree is the page's own, and an edit is final
   */
  constructor({ steps, set_up }, chapter) {
    const keys = chapter?.keys ?? steps.map((_, index) => `${index}`);
    const [played, right] = [new Set(chapter?.played), new Set(chapter?.right)];
    const nodes = steps.map((step, index) => {
      const [key = "", parent = ""] = [keys[index], keys[step.parent]];
      return { key, parent, step, is_played: played.has(key), is_right: right.has(key) };
    });
    const isLive = chapter?.overview.chapters.some((it) => it.id === chapter.chapter && it.is_live);
    this.#hasServer = Boolean(chapter);
    this.#marksVariations = Boolean(isLive) || played.size > 0;
    this.#stored.apply({ nodes, removed: [], orders: {} });
    this.root = new TreeNode(/** @type {StepJson} */ (steps[0]), null, setUpLayer(set_up));
    this.root.key = ROOT_KEY;
    this.#nodes.set(ROOT_KEY, this.root);
    this.#update([ROOT_KEY]);
  }

  /** @param {string} key */
  nodeAt(key) {
    return this.#nodes.get(key);
  }

  /** @param {TreeNode} node */
  recordOf({ key }) {
    return this.#shown.get(key);
  }

  /**
   * Returns a key for a new step. It follows from the step, so two people who play the same move at
   * once make one node.
   * @param {string} parent
   * @param {StepJson} step
   * @param {Set<string>} [taken] by steps that are about to be added with it
   */
  keyFor(parent, step, taken) {
    let key = usualKeyOf(parent, step);
    while (this.#shown.get(key) || taken?.has(key)) key = hashOf(key);
    return key;
  }

  /**
   * Returns the child that a step leads to. One that was played with no connection may have gained
   * its realms since.
   * @param {string} parent
   * @param {StepJson} step
   */
  childFor(parent, step) {
    const children = this.#nodes.get(parent)?.children ?? [];
    const [text, key] = [textOf(step), children.length && usualKeyOf(parent, step)];
    return (
      children.find((child) => child.text === text) ??
      children.find((child) => child.key === key && isSameChoice(child.step, step))
    );
  }

  /**
   * Applies all the operations, or throws a `Refusal` and applies none.
   * @param {Operation[]} operations
   * @param {boolean} isPrivate
   * @returns {{made: MadeOperation[], inverse: Operation[]}} of those that changed anything
   */
  edit(operations, isPrivate) {
    const trial = new Records(isPrivate ? this.#shown : this.#edited);
    const effects = operations.map((operation) => ({ operation, ...applyTo(trial, operation) }));
    const useful = effects.filter(({ inverse }) => inverse.length);
    const made = useful.map(({ operation }) => ({ ...operation, id: randomId(3) }));
    // Or else a step that an editor stores would show through again once they removed it.
    if (!isPrivate) this.#dropPrivate(new Set(trial.ownKeys));
    if (isPrivate) this.#private.push(...made.flatMap(stepByStep));
    else if (this.#hasServer) this.#pending.push(...made);
    else for (const { patch } of useful) this.#stored.apply(patch);
    this.#rebuild(trial.ownKeys);
    return { made, inverse: useful.reverse().flatMap(({ inverse }) => inverse) };
  }

  /** @param {TreeNode} node which only this page has */
  removePrivate({ key }) {
    this.#dropPrivate(new Set([key]));
    this.#rebuild([]);
  }

  /** @param {MadeOperation[]} operations which an earlier page made, and left unconfirmed */
  resume(operations) {
    this.#pending.push(...operations);
    this.#rebuild([]);
  }

  /**
   * Takes a change of the stored tree, and drops the edits that need no longer be laid over it.
   * @param {TreePatch | undefined} patch
   * @param {(string | null)[]} settledIds
   */
  receive(patch, settledIds) {
    const pending = this.#pending.filter(({ id }) => !settledIds.includes(id));
    if (!patch && pending.length === this.#pending.length) return;
    this.#pending = pending;
    this.#rebuild(patch ? this.#stored.apply(patch) : []);
  }

  /**
   * The stored records of a node and of all that follow it, each parent before its children.
   * @param {string} key
   */
  storedBranch(key) {
    return this.#stored.branch(key);
  }

  /** @param {Set<string>} keys */
  #dropPrivate(keys) {
    this.#private = this.#private.filter(
      (each) => each.type !== "add" || !each.steps.some(({ key }) => keys.has(key)),
    );
  }

  /** @param {string[]} changedKeys of the stored records */
  #rebuild(changedKeys) {
    const before = [...this.#edited.ownKeys, ...this.#shown.ownKeys];
    this.#edited = layOver(this.#stored, this.#pending, false);
    this.#shown = layOver(this.#edited, this.#private, true);
    const keys = [...changedKeys, ...before, ...this.#edited.ownKeys, ...this.#shown.ownKeys];
    const change = this.#update([...new Set(keys)]);
    if (change.isReshaped || change.annotated.length) this.changed.emit(change);
  }

  /**
   * Brings the nodes up to date with their records. A node stands for one position, so one whose
   * step has changed is replaced, with all that follow it.
   * @param {string[]} keys
   */
  #update(keys) {
    const toVisit = new Set(keys);
    for (const key of keys) {
      const [node, record] = [this.#nodes.get(key), this.#shown.get(key)];
      if (!node?.parent || (record && isSamePosition(node, record))) continue;
      for (const each of node.descendants()) this.#nodes.delete(each.key);
      toVisit.add(node.parent.key);
    }
    let isReshaped = false;
    const annotated = [];
    for (const stack = [...toVisit]; stack.length; ) {
      const key = stack.pop() ?? "";
      const [node, record] = [this.#nodes.get(key), this.#shown.get(key)];
      if (!node || !record) continue;
      if (!hasSameNotes(node, record)) annotated.push(node);
      Object.assign(node, { step: stepOf(record), isRight: record.is_right });
      const before = [...node.children];
      stack.push(...record.children.filter((child) => !this.#nodes.has(child)));
      node.children = record.children.map((child) => this.#nodeFor(child, node));
      isReshaped ||= before.length !== node.children.length;
      isReshaped ||= before.some((child, index) => child !== node.children[index]);
    }
    return { isReshaped, annotated };
  }

  /**
   * @param {string} key
   * @param {TreeNode} parent
   */
  #nodeFor(key, parent) {
    const known = this.#nodes.get(key);
    if (known) return known;
    const record = /** @type {NodeRecord} */ (this.#shown.get(key));
    const { is_played: isPlayed, is_right: isRight, isPrivate = false } = record;
    const node = new TreeNode(stepOf(record), parent);
    node.layer.isVariation = this.#marksVariations && !isPlayed;
    this.#nodes.set(key, Object.assign(node, { key, isPlayed, isRight, isPrivate }));
    return node;
  }
}

/**
 * @param {Records} records
 * @param {Operation} operation
 */
function applyTo(records, operation, isPrivate = false) {
  const { patch: given, inverse } = effectOf(records, operation);
  /** @type {Patch} */
  const patch = { nodes: [], removed: [], orders: {}, ...given };
  if (isPrivate && operation.type === "add")
    patch.nodes = patch.nodes.map((node) => ({ ...node, isPrivate }));
  records.apply(patch);
  return { patch, inverse };
}

/**
 * @param {Operation} operation
 * @returns {Operation[]}
 */
function stepByStep(operation) {
  if (operation.type !== "add") return [operation];
  const { node, steps } = operation;
  return steps.map((step) => {
    return { type: "add", node: steps[step.parent]?.key ?? node, steps: [{ ...step, parent: -1 }] };
  });
}

/**
 * An operation that no longer applies is left out. The server will say why.
 * @param {Records} below
 * @param {Operation[]} operations
 * @param {boolean} isPrivate
 */
function layOver(below, operations, isPrivate) {
  const records = new Records(below);
  for (const operation of operations) {
    try {
      applyTo(records, operation, isPrivate);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return records;
}

/**
 * A STOP that the server has yet to judge has no dots.
 * @param {NodeRecord} record
 */
function stepOf({ step }) {
  return step.kind === "stop" && !step.dots ? { ...step, dots: "" } : step;
}

/**
 * @param {TreeNode} node
 * @param {NodeRecord} record
 */
function isSamePosition(node, record) {
  const isAlike =
    node.parent?.key === record.parent &&
    node.isPlayed === record.is_played &&
    node.isPrivate === Boolean(record.isPrivate);
  return (
    isAlike && (node.step === record.step || effectText(node.step) === effectText(record.step))
  );
}

/** @param {StepJson} step */
function effectText(step) {
  const { score, to_move, pools } = step;
  const [realms, dots] = ["realms" in step && step.realms, ("dots" in step && step.dots) || ""];
  return JSON.stringify([textOf(step), realms, dots, pools, score.blue, score.red, to_move]);
}

/**
 * @param {TreeNode} node
 * @param {NodeRecord} record
 */
function hasSameNotes({ step, isRight }, record) {
  const { comment, marks } = record.step;
  const hasSameMarks = JSON.stringify(step.marks) === JSON.stringify(marks);
  return step.comment === comment && hasSameMarks && isRight === record.is_right;
}

/**
 * @param {string} parent
 * @param {StepJson} step
 */
function usualKeyOf(parent, step) {
  return hashOf(`${parent} ${textOf(step)}`);
}
