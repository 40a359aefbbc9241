/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {{node: TreeNode, step: StepJson, children: TreeNode[]}} NodeState
 *
 * @typedef {object} Edit
 * @property {NodeState[]} states what taking it back restores
 * @property {TreeNode} from the node that was shown before it
 * @property {TreeNode} to
 * @property {object} [group]
 */

/** Undoes and redoes edits of a tree. An edit holds only the nodes that it changed. */
export class UndoStack {
  /** @type {{undo: Edit[], redo: Edit[]}} */
  #edits = { undo: [], redo: [] };

  /** @param {"undo" | "redo"} direction */
  can(direction) {
    return this.#edits[direction].length > 0;
  }

  /**
   * Runs a change and records it for undo.
   * @param {TreeNode} node the change may alter the step and the children of any node on its path
   * @param {() => TreeNode} change gives the node to show
   * @param {object} [group] successive edits with the same one are undone together
   */
  record(node, change, group) {
    const path = node.path().map(stateOf);
    const shown = change();
    const states = path.filter(isOutdated);
    if (!states.length) return { shown, isChanged: false };
    if (!group || this.#edits.undo.at(-1)?.group !== group)
      this.#edits.undo.push({ states, from: node, to: shown, group });
    this.#edits.redo = [];
    return { shown, isChanged: true };
  }

  /**
   * Takes the last edit back, or the last undoing, and returns the node to show.
   * @param {"undo" | "redo"} direction
   */
  apply(direction) {
    const edit = this.#edits[direction].pop();
    if (!edit) return undefined;
    const states = edit.states.map(({ node }) => stateOf(node));
    const inverse = { ...edit, states, from: edit.to, to: edit.from };
    this.#edits[direction === "undo" ? "redo" : "undo"].push(inverse);
    for (const { node, step, children } of edit.states) Object.assign(node, { step, children });
    return edit.from;
  }
}

/**
 * @param {TreeNode} node
 * @returns {NodeState}
 */
function stateOf(node) {
  return { node, step: node.step, children: [...node.children] };
}

/** @param {NodeState} state */
function isOutdated({ node, step, children }) {
  if (node.step !== step || node.children.length !== children.length) return true;
  return children.some((child, index) => child !== node.children[index]);
}
