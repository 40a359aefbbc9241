/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {{node: TreeNode, step: StepJson, children: TreeNode[]}} NodeState
 * @typedef {{states: NodeState[], shown: TreeNode}} Snapshot
 * @typedef {{before: Snapshot, after: Snapshot, group?: object}} Edit
 */

/** Undoes and redoes edits of a tree. An edit holds only the nodes that it changed. */
export class UndoStack {
  /** @type {Edit[]} */
  #done = [];
  /** @type {Edit[]} */
  #undone = [];

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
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
    const last = this.#done.at(-1);
    const after = { states: states.map(({ node }) => stateOf(node)), shown };
    if (group && last?.group === group) last.after = after;
    else this.#done.push({ before: { states, shown: node }, after, group });
    this.#undone = [];
    return { shown, isChanged: true };
  }

  /** @returns {TreeNode | undefined} the node to show */
  undo() {
    const edit = this.#done.pop();
    if (edit) this.#undone.push(edit);
    return edit && restore(edit.before);
  }

  /** @returns {TreeNode | undefined} the node to show */
  redo() {
    const edit = this.#undone.pop();
    if (edit) this.#done.push(edit);
    return edit && restore(edit.after);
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

/** @param {Snapshot} snapshot */
function restore({ states, shown }) {
  for (const { node, step, children } of states) {
    Object.assign(node, { step, children: [...children] });
  }
  return shown;
}
