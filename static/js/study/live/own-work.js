import { additionsOf, withoutNotes } from "../operations.js";

/** @import { Operation } from "../operations.js" */
/** @import { NodeRecord } from "../records.js" */

/** The stored nodes that this page has added or changed, in case someone else removes them. */
export class OwnWork {
  /** @type {Set<string>} */
  #keys = new Set();

  /** @param {{key: string}[]} nodes */
  add(nodes) {
    for (const { key } of nodes) this.#keys.add(key);
  }

  /**
   * Forgets a branch, and returns the operations that would bring back this page's part of it. They
   * hold its last state, so what its author had corrected or taken back does not return.
   * @param {NodeRecord[]} branch each parent before its children
   * @returns {(Operation & {node: string})[]}
   */
  release(branch) {
    const own = new Set(branch.filter(({ key }) => this.#keys.delete(key)));
    const needed = new Set([...own].map(({ key }) => key));
    for (const { key, parent } of [...branch].reverse()) if (needed.has(key)) needed.add(parent);
    const nodes = branch
      .filter(({ key, parent }) => parent && needed.has(key))
      .map((record) => (own.has(record) ? record : { ...record, step: withoutNotes(record.step) }));
    const root = [...own].find(({ parent }) => !parent);
    if (!root) return additionsOf(nodes);
    const { comment: text = "", marks: add = [] } = root.step;
    return [
      { type: "comment", node: root.key, text, was: "" },
      { type: "marks", node: root.key, add, remove: [] },
      ...additionsOf(nodes),
    ];
  }
}
