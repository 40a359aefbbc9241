/** @import { Node } from "./tree.js" */

/**
 * @typedef {{node: Node, step: StepJson, children: Node[]}} NodeState
 * @typedef {{states: NodeState[], shown: Node}} Snapshot
 * @typedef {{before: Snapshot, after: Snapshot, run?: object}} Edit
 */

/** Takes back edits of a tree, and makes them again. An edit holds only the nodes that it changed. */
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
   * @param {Node} node the change may alter the step and the children of any node on its path
   * @param {() => Node} change gives the node to show
   * @param {object} [run] successive edits with the same one are undone together
   * @returns {Node | null} null if nothing changed
   */
  record(node, change, run) {
    const path = node.path().map(stateOf);
    const shown = change();
    const states = path.filter(isOutdated);
    if (!states.length) return null;
    const last = this.#done.at(-1);
    const after = { states: states.map(({ node }) => stateOf(node)), shown };
    if (run && last?.run === run) last.after = after;
    else this.#done.push({ before: { states, shown: node }, after, run });
    this.#undone = [];
    return shown;
  }

  /** @returns {Node | undefined} the node to show */
  undo() {
    const edit = this.#done.pop();
    if (edit) this.#undone.push(edit);
    return edit && restore(edit.before);
  }

  /** @returns {Node | undefined} the node to show */
  redo() {
    const edit = this.#undone.pop();
    if (edit) this.#done.push(edit);
    return edit && restore(edit.after);
  }
}

/**
 * @param {Node} node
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
