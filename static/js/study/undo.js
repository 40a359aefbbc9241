import { isSameChoice, marksMissingFrom } from "./operations.js";

/** @import { EditableTree, MadeOperation } from "./editable-tree.js" */
/** @import { Operation } from "./operations.js" */

/**
 * @typedef {object} UndoEntry
 * @property {Operation[]} operations what takes an edit back
 * @property {string} from the key of the node that was shown before the edit
 * @property {string} to
 * @property {MadeOperation[]} made the edit's own operations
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
   * @param {(entry: UndoEntry) => Pick<UndoEntry, "operations" | "made">} apply
   */
  apply(direction, apply) {
    const entry = this.#entries[direction].pop();
    if (!entry) return undefined;
    const inverse = { ...apply(entry), from: entry.to, to: entry.from };
    if (inverse.made.length) this.#entries[direction === "undo" ? "redo" : "undo"].push(inverse);
    return entry.from;
  }

  /** @param {string} id of an operation that was refused, or that someone else made first */
  forget(id) {
    /** @param {UndoEntry} entry */
    const isOther = ({ made }) => made.every((operation) => operation.id !== id);
    const { undo, redo } = this.#entries;
    this.#entries = { undo: undo.filter(isOther), redo: redo.filter(isOther) };
  }
}

/**
 * Whether someone has since replaced a step or a mark of an edit, so that undoing would take theirs.
 * @param {UndoEntry} entry
 * @param {EditableTree} tree
 */
export function isOvertaken({ made, operations }, tree) {
  const steps = made.flatMap((each) => {
    if (each.type === "correct") return [each.step];
    return each.type === "add" ? each.steps : [];
  });
  const hasOtherStep = steps.some(
    (step) => !isSameChoice(step, tree.nodeAt(step.key)?.step ?? step),
  );
  const hasLostMark = operations.some((each) => {
    if (each.type !== "marks") return false;
    return marksMissingFrom(each.remove, tree.nodeAt(each.node)?.step.marks ?? []).length > 0;
  });
  return hasOtherStep || hasLostMark;
}
