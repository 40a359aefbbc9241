// What each operation does to a tree, as studies/editing/patches.py has it, and what undoes it.

import { Refusal } from "../lib/http.js";
import { pointsIn } from "../lib/notation.js";
import { textOf } from "./tree.js";

/** @import { NodeRecord, Patch, Records } from "./records.js" */

/**
 * @typedef {StepJson & {key: string, is_right?: boolean, choice?: MoveChoice}} OperationStep
 * @typedef {{type: "add", node: string, steps: OperationStep[]}} AddOperation
 * @typedef {{type: "remove", node: string, extent?: {steps: number, annotated: number}}} RemoveOperation
 * @typedef {{type: "correct", node: string, was: string, step: OperationStep, later: OperationStep[]}} CorrectOperation
 * @typedef {{type: "reorder", places: {node: string, index: number}[]}} ReorderOperation
 * @typedef {{type: "comment", node: string, text: string, was: string}} CommentOperation
 * @typedef {{type: "marks", node: string, add: StepMark[], remove: StepMark[]}} MarksOperation
 * @typedef {{type: "accept", node: string, is_right: boolean}} AcceptOperation
 * @typedef {AddOperation | RemoveOperation | CorrectOperation | ReorderOperation | CommentOperation | MarksOperation | AcceptOperation} Operation
 * @typedef {{patch: Partial<Patch>, inverse: Operation[]}} Effect with no inverse, it changes nothing
 * @typedef {Pick<NodeRecord, "key" | "parent" | "step"> & Partial<NodeRecord>} NewNode
 */

export const MAX_STEPS_AT_ONCE = 2000;
// A request may have 1 MB, and a character may take three bytes.
const MAX_CHARS_AT_ONCE = 200_000;

/** @type {Effect} */
const NOTHING = { patch: {}, inverse: [] };

/**
 * Throws a `Refusal` if the operation no longer applies.
 * @param {Records} records
 * @param {Operation} operation
 * @returns {Effect}
 */
export function effectOf(records, operation) {
  if (operation.type === "reorder") return reorder(records, operation);
  if (operation.type === "remove") return remove(records, operation);
  const record = records.get(operation.node) ?? conflict();
  if (operation.type === "add") return add(records, operation);
  if (operation.type === "correct") return correct(records, record, operation);
  if (operation.type === "comment") return comment(record, operation);
  if (operation.type === "marks") return marks(record, operation);
  const { is_right } = record;
  if (is_right === operation.is_right) return NOTHING;
  const patch = { nodes: [{ ...record, is_right: !is_right }] };
  return { patch, inverse: [{ ...operation, is_right }] };
}

/**
 * Returns the operations that add some nodes, each of which comes after its parent.
 * @param {NewNode[]} nodes
 */
export function additionsOf(nodes) {
  /** @type {AddOperation[]} */
  const operations = [];
  /** @type {Map<string, number>} */
  let indexes = new Map();
  let size = 0;
  for (const node of nodes) {
    const step = operationStep(node);
    const length = JSON.stringify(step).length;
    let last = operations.at(-1);
    const isFull = last?.steps.length === MAX_STEPS_AT_ONCE || size + length > MAX_CHARS_AT_ONCE;
    if (!last || isFull || !indexes.has(node.parent)) {
      last = { type: "add", node: node.parent, steps: [] };
      operations.push(last);
      [indexes, size] = [new Map([[node.parent, -1]]), 0];
    }
    size += length;
    indexes.set(node.key, last.steps.push({ ...step, parent: indexes.get(node.parent) ?? -1 }) - 1);
  }
  return operations;
}

/**
 * @param {NewNode} node
 * @returns {OperationStep}
 */
export function operationStep({ key, step, is_right, choice }) {
  return { ...step, parent: -1, key, is_right: is_right || undefined, choice };
}

/**
 * @template {StepJson} Step
 * @param {Step} step
 * @returns {Step}
 */
export function withoutNotes(step) {
  return { ...step, comment: undefined, marks: undefined };
}

/**
 * Returns the marks of one list that another lacks.
 * @param {StepMark[]} marks
 * @param {StepMark[]} others
 */
export function marksMissingFrom(marks, others) {
  /** @param {StepMark} mark */
  const nameOf = (mark) => JSON.stringify(Object.entries(mark).sort());
  const names = new Set(others.map(nameOf));
  return marks.filter((mark) => !names.has(nameOf(mark)));
}

/**
 * Whether two steps differ only in what the server works out: realms, and the order of points.
 * @param {StepJson} one
 * @param {StepJson} other
 */
export function isSameChoice(one, other) {
  /** @param {StepJson} step */
  const choiceOf = (step) => {
    if (step.kind !== "set-up") return outlineOf(step);
    const dots = [step.blue, step.red, step.empty].map((points) => pointsIn(points).sort());
    return [...dots, step.to_move].join(".");
  };
  return choiceOf(one) === choiceOf(other);
}

/** @returns {never} */
export function conflict() {
  throw new Refusal(gettext("Someone has changed this since, so it stays as it is."));
}

/**
 * @param {Records} records
 * @param {AddOperation} operation
 * @returns {Effect}
 */
function add(records, { node, steps }) {
  const nodes = steps.flatMap(({ key, is_right = false, choice, ...step }) => {
    const [parent, twin] = [steps[step.parent]?.key ?? node, records.get(key)];
    if (twin && (twin.parent !== parent || outlineOf(twin.step) !== outlineOf(step))) conflict();
    return twin ? [] : [{ key, parent, step, is_right, is_played: false, choice }];
  });
  /** @type {Map<string, RemoveOperation & {extent: object}>} by each key in its branch */
  const removals = new Map();
  for (const each of nodes) {
    const extent = { steps: 0, annotated: 0 };
    const removal = removals.get(each.parent) ?? { type: "remove", node: each.key, extent };
    removals.set(each.key, removal);
    removal.extent.steps++;
    if (isAnnotated(each)) removal.extent.annotated++;
  }
  return { patch: { nodes }, inverse: [...new Set(removals.values())] };
}

/**
 * @param {Records} records
 * @param {RemoveOperation} operation
 * @returns {Effect}
 */
function remove(records, { node, extent }) {
  const branch = records.branch(node);
  const siblings = records.get(branch[0]?.parent ?? "")?.children;
  if (!siblings) return NOTHING;
  const annotated = branch.filter(isAnnotated).length;
  if (extent && (branch.length > extent.steps || annotated > extent.annotated)) conflict();
  /** @type {Operation[]} */
  const inverse = additionsOf(branch);
  if (siblings.at(-1) !== node)
    inverse.push({ type: "reorder", places: [{ node, index: siblings.indexOf(node) }] });
  return { patch: { removed: [node] }, inverse };
}

/**
 * @param {Records} records
 * @param {NodeRecord} record
 * @param {CorrectOperation} operation
 * @returns {Effect}
 */
function correct(records, record, { node, was, step, later }) {
  const isExpected = record.step.kind === "move" ? was.startsWith(outlineOf(record.step)) : true;
  if (!isExpected && outlineOf(record.step) !== outlineOf(step)) conflict();
  const nodes = [step, ...later].flatMap(({ key, is_right: _, choice, ...given }) => {
    const old = records.get(key);
    const hasOtherDot = old?.step.kind === "move" && "dot" in given && old.step.dot !== given.dot;
    if (!old || (hasOtherDot && key !== node)) return [];
    const { comment, marks } = old.step;
    return [{ ...old, step: { ...given, comment, marks }, is_played: false, choice }];
  });
  const [first = step, ...rest] = records.branch(node).map(operationStep).map(withoutNotes);
  const inverse = { node, was: textOf(step), step: first, later: rest };
  return { patch: { nodes }, inverse: [{ type: "correct", ...inverse }] };
}

/**
 * @param {Records} records
 * @param {ReorderOperation} operation
 * @returns {Effect}
 */
function reorder(records, { places }) {
  /** @type {Record<string, string[]>} */
  const orders = {};
  const before = places.flatMap(({ node, index }) => {
    const parent = records.get(records.get(node)?.parent ?? "") ?? conflict();
    const order = orders[parent.key] ?? [...parent.children];
    const old = order.indexOf(node);
    order.splice(index, 0, ...order.splice(old, 1));
    orders[parent.key] = order;
    return order.indexOf(node) === old ? [] : [{ node, index: old }];
  });
  if (!before.length) return NOTHING;
  return { patch: { orders }, inverse: [{ type: "reorder", places: before.reverse() }] };
}

/**
 * @param {NodeRecord} record
 * @param {CommentOperation} operation
 * @returns {Effect}
 */
function comment(record, { node, text, was }) {
  const old = record.step.comment ?? "";
  if (old === text) return NOTHING;
  if (old !== was) conflict();
  const nodes = [{ ...record, step: { ...record.step, comment: text || undefined } }];
  return { patch: { nodes }, inverse: [{ type: "comment", node, text: was, was: text }] };
}

/**
 * @param {NodeRecord} record
 * @param {MarksOperation} operation
 * @returns {Effect}
 */
function marks(record, { node, add, remove }) {
  const old = record.step.marks ?? [];
  const slots = new Set(add.map(slotOf));
  const kept = marksMissingFrom(old, remove).filter((mark) => !slots.has(slotOf(mark)));
  const all = [...kept, ...add];
  const inverse = { node, add: marksMissingFrom(old, all), remove: marksMissingFrom(all, old) };
  if (!inverse.add.length && !inverse.remove.length) return NOTHING;
  const nodes = [{ ...record, step: { ...record.step, marks: all.length ? all : undefined } }];
  return { patch: { nodes }, inverse: [{ type: "marks", ...inverse }] };
}

/**
 * A point holds one shape, one label, and one arrow to each other point.
 * @param {StepMark} mark
 */
function slotOf(mark) {
  return mark.point + ("to" in mark ? mark.to : "shape" in mark);
}

/**
 * Who plays where, without the realms, which a page with no connection cannot know.
 * @param {StepJson} step
 */
function outlineOf(step) {
  return textOf(step).slice(0, step.kind === "set-up" ? 1 : 3);
}

/** @param {Pick<NodeRecord, "step" | "is_right">} record */
function isAnnotated({ step, is_right }) {
  return Boolean(step.comment || step.marks?.length || is_right);
}
