import { read, write } from "../json-storage.js";
import { additionsOf, withoutNotes } from "../operations.js";

/** @import { EditableTree } from "../editable-tree.js" */
/** @import { Operation } from "../operations.js" */
/** @import { NodeRecord } from "../records.js" */

/** The stored nodes that this tab has added or changed, in case someone else removes them. */
export class OwnWork {
  /** @type {Set<string>} */
  #keys;

  /**
   * @param {EditableTree} tree
   * @param {ChapterData} data
   */
  constructor(tree, { chapter, user }) {
    const name = `study-own:${chapter}:${user}`;
    /** @type {string[]} */
    const earlier = read(sessionStorage, name) ?? [];
    this.#keys = new Set(earlier.filter((key) => tree.nodeAt(key)));
    addEventListener("pagehide", () => write(sessionStorage, name, [...this.#keys]));
  }

  /** @param {{key: string}[]} nodes */
  add(nodes) {
    for (const { key } of nodes) this.#keys.add(key);
  }

  /**
   * Forgets a branch, and returns the operations that would bring back this tab's part of it. They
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
