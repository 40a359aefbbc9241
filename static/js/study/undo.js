/** @import { Operation } from "./operations.js" */

/**
 * @typedef {object} UndoEntry
 * @property {Operation[]} operations what takes an edit back
 * @property {string} from the key of the node that was shown before the edit
 * @property {string} to
 * @property {string[]} ids of the edit's own operations
 * @property {object} [group] successive changes of a comment with the same one are undone together
 */

/** This page's own edits, to undo and redo. Other people's never enter it. */
export class UndoStack {
  /** @type {{undo: UndoEntry[], redo: UndoEntry[]}} */
  #entries = { undo: [], redo: [] };

  /** @param {"undo" | "redo"} direction */
  can(direction) {
    return this.#entries[direction].length > 0;
  }

  /** @param {UndoEntry} entry */
  record(entry) {
    const last = this.#entries.undo.at(-1);
    const [earlier, later] = [last?.operations[0], entry.operations[0]];
    this.#entries.redo = [];
    const isSameGroup = entry.group && entry.group === last?.group;
    if (isSameGroup && earlier?.type === "comment" && later?.type === "comment")
      earlier.was = later.was;
    else this.#entries.undo.push(entry);
  }

  /**
   * Takes the last edit back, or the last undoing, and returns the key of the node to show. If
   * `apply` throws, the entry is dropped, so that earlier edits can still be reached.
   * @param {"undo" | "redo"} direction
   * @param {(operations: Operation[]) => Pick<UndoEntry, "operations" | "ids">} apply
   */
  apply(direction, apply) {
    const entry = this.#entries[direction].pop();
    if (!entry) return undefined;
    const inverse = { ...apply(entry.operations), from: entry.to, to: entry.from };
    if (inverse.ids.length) this.#entries[direction === "undo" ? "redo" : "undo"].push(inverse);
    return entry.from;
  }

  /** @param {string} id of an operation that had no effect, since someone else made it first */
  forget(id) {
    this.#entries.undo = this.#entries.undo.filter(({ ids }) => !ids.includes(id));
  }
}
