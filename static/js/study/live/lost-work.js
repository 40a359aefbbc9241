// Edits that were refused, or that someone else's removal took away. They wait in the browser until
// their author restores or discards them.

import { stepFromText } from "../provisional.js";
import { StoredItems } from "./stored-items.js";

/** @import { ProvisionalStep } from "../provisional.js" */
/** @import { Origin, QueuedEdit } from "./edit-queue.js" */

/** @typedef {QueuedEdit & {origin: Origin, reason: string}} LostEdit */

/** @type {StoredItems<LostEdit>} */
export const lostEdits = new StoredItems("study-lost");

/**
 * Returns an edit as lost work, if it holds anything that its author made.
 * @param {QueuedEdit} edit
 * @param {string} reason
 * @returns {LostEdit | null}
 */
export function asLost(edit, reason) {
  const { operation, origin } = edit;
  const isWork =
    operation.type === "add" ||
    operation.type === "correct" ||
    (operation.type === "comment" && operation.text) ||
    (operation.type === "marks" && operation.add.length > 0);
  return origin && isWork ? { ...edit, origin, reason } : null;
}

/**
 * Leaves out each version of a comment or of a set-up but the last.
 * @template {QueuedEdit} T
 * @param {T[]} edits
 */
export function withoutDrafts(edits) {
  const last = new Map(edits.map((edit) => [subjectOf(edit), edit]));
  return edits.filter((edit) => last.get(subjectOf(edit)) === edit);
}

/**
 * Each dot of a set-up is an operation that holds the dots before it.
 * @param {QueuedEdit} edit
 */
function subjectOf({ id, operation }) {
  if (operation.type === "comment") return `comment ${operation.chapter} ${operation.node}`;
  if (operation.type !== "add" && operation.type !== "correct") return id;
  const [step, next] = operation.type === "add" ? operation.steps : [operation.step];
  const isBareSetUp = step?.kind === "set-up" && !next && !step.comment && !step.marks;
  return isBareSetUp ? `set-up ${operation.chapter} ${step.key}` : id;
}

/** @param {QueuedEdit[]} edits */
export function commentsIn(edits) {
  return withoutDrafts(edits).flatMap(({ operation }) => {
    if (operation.type === "add") return operation.steps.flatMap((step) => step.comment ?? []);
    return operation.type === "comment" && operation.text ? [operation.text] : [];
  });
}

/**
 * Returns a tree of just this work and the line that leads to it.
 * @param {LostEdit} edit
 * @param {StepJson} rootStep
 * @returns {ProvisionalStep[]}
 */
export function stepsOfLost({ operation, origin }, { score, to_move }) {
  /** @type {ProvisionalStep[]} */
  const steps = [{ parent: -1, score, to_move }];
  const texts = origin.line.split(",").filter(Boolean);
  for (const text of operation.type === "correct" ? texts.slice(0, -1) : texts) {
    const parent = steps.length - 1;
    steps.push({ ...stepFromText(text, /** @type {StepJson} */ (steps[parent])), parent });
  }
  const end = steps.length - 1;
  if (operation.type === "comment") Object.assign(steps[end] ?? {}, { comment: operation.text });
  if (operation.type === "marks") Object.assign(steps[end] ?? {}, { marks: operation.add });
  const own = "steps" in operation ? operation.steps : "step" in operation ? [operation.step] : [];
  for (const { key: _key, is_right: _isRight, ...step } of own) {
    steps.push({ ...step, parent: "steps" in operation ? end + 1 + step.parent : end });
  }
  return steps;
}

/** @param {LostEdit} edit */
export function chapterOf({ operation }) {
  return "chapter" in operation ? operation.chapter : "";
}

/**
 * The first position of the chapter that an edit was made in.
 * @param {LostEdit} edit
 * @returns {StepJson}
 */
export function rootStepOf({ origin }) {
  const to_move = origin.line.startsWith("W") ? "red" : "blue";
  return { parent: -1, score: { blue: 0, red: 0 }, to_move };
}
