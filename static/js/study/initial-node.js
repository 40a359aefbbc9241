import { navigationTiming } from "../lib/dom.js";
import { RESUME_HASH } from "./links.js";
import { nodesOf, textOf } from "./tree.js";

/** @import { StudyStorage } from "./storage.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * The study page's data, as games/history/boards.py writes it.
 * @typedef {object} BoardData
 * @property {TreeJson} tree as it is stored
 * @property {StepJson[]} linked_steps those that the address adds
 * @property {number} shown an index into both lists of steps together
 * @property {StepMark[]} shown_marks
 * @property {string} query
 * @property {boolean} [can_change] whether the stored tree can be edited, as a study's can
 * @property {number} komi
 * @property {Count | null} final_count
 * @property {Partial<ByColour<number | null>>} [final_clocks] as a finished game ended
 */

/**
 * Builds the page's tree, from the tab's unsaved work if any, and returns the node to show.
 * @param {BoardData} data
 * @param {StudyStorage} storage
 * @returns {TreeNode}
 */
export function initialNode({ tree, linked_steps, shown, shown_marks }, storage) {
  const isFresh = location.hash !== RESUME_HASH && navigationTiming()?.type === "navigate";
  const isEmptyBoard = tree.steps.length === 1;
  if (isFresh && isEmptyBoard) setOtherWorkAside(linked_steps[0], storage);
  const unsaved = storage.loadWork();
  const [root] = nodesOf({ ...tree, steps: unsaved?.steps ?? tree.steps });
  // The address lags behind the last edit, and the tab may leave before it has caught up.
  const isResumed = location.hash === RESUME_HASH || (unsaved && !isFresh);
  const linked = nodesOf({ ...tree, steps: [...tree.steps, ...linked_steps] })[shown] ?? root;
  linked.step = { ...linked.step, marks: shown_marks.length ? shown_marks : undefined };
  const linkedLine = linked.path().map(({ step }) => step);
  const cursor = (isResumed && storage.loadCursor()) || {
    line: linkedLine,
    shown: linkedLine.length - 1,
  };
  const end = cursor.line.slice(1).reduce((node, step) => node.findOrAddChild(step), root);
  const node = end.path()[cursor.shown] ?? end;
  if (!unsaved) node.step = { ...node.step, marks: cursor.line[cursor.shown]?.marks };
  return node;
}

/**
 * Links to unrelated positions share an empty board, and one must not be grafted onto another.
 * @param {StepJson | undefined} first the link's first step
 * @param {StudyStorage} storage
 */
function setOtherWorkAside(first, storage) {
  if (!first || !storage.foundBackup) return;
  const openings = storage.loadWork()?.steps.filter(({ parent }) => parent === 0) ?? [];
  if (!openings.map(textOf).includes(textOf(first))) storage.setWorkAside();
}
