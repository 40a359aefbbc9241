import { additionsOf, marksMissingFrom } from "./operations.js";

/** @import { EditableTree } from "./editable-tree.js" */
/** @import { NewNode, Operation } from "./operations.js" */
/** @import { ProvisionalStep } from "./provisional.js" */

/**
 * Returns the operations that bring another tree's steps and notes into this one, and the key that
 * each step then has. Nothing that is here is lost.
 * @param {EditableTree} tree
 * @param {ProvisionalStep[]} steps from the root, each after its parent
 */
export function mergeInto(tree, steps) {
  const keys = [tree.root.key];
  const taken = new Set(keys);
  /** @type {NewNode[]} */
  const added = [];
  /** @type {Operation[]} */
  const notes = [];
  for (const [index, { choice, ...step }] of steps.entries()) {
    const parent = keys[step.parent] ?? "";
    const found = index ? tree.childFor(parent, step) : tree.root;
    // Two gaps, or two steps that hold only notes, are alike and yet each has its own sequel.
    const known = index && taken.has(found?.key ?? "") ? undefined : found;
    const key = known?.key ?? tree.keyFor(parent, step, taken);
    keys[index] = key;
    taken.add(key);
    if (known && !known.isPrivate) notes.push(...mergedNotes(key, known.step, step));
    else added.push({ key, parent, step, choice });
  }
  return { operations: [...additionsOf(added), ...notes], keys };
}

/**
 * @param {string} node
 * @param {StepJson} here
 * @param {StepJson} other
 * @returns {Operation[]}
 */
function mergedNotes(node, { comment: was = "", marks = [] }, other) {
  const theirs = other.comment ?? "";
  const text = was.includes(theirs) ? was : theirs.includes(was) ? theirs : `${was}\n\n${theirs}`;
  return [
    { type: "comment", node, text, was },
    { type: "marks", node, add: marksMissingFrom(other.marks ?? [], marks), remove: [] },
  ];
}
