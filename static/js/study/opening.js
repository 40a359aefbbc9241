import { RESUME } from "./links.js";
import { nodesOf } from "./tree.js";

/** @import { StudyStorage } from "./storage.js" */
/** @import { Node } from "./tree.js" */

/**
 * As games/history/boards.py writes it.
 * @typedef {object} BoardData
 * @property {TreeJson} tree as it is stored
 * @property {StepJson[]} linked_steps those that the address adds
 * @property {number} shown an index into both lists of steps together
 * @property {StepMark[]} shown_marks
 * @property {string} query
 * @property {number} komi
 * @property {Count | null} final_count
 */

/**
 * The position that a page opens on, in the tab's unsaved tree if it has one.
 * @param {BoardData} data
 * @param {StudyStorage} storage
 * @returns {Node}
 */
export function openingNode({ tree, linked_steps, shown, shown_marks }, storage) {
  const work = storage.work();
  const [root] = nodesOf({ ...tree, steps: work?.steps ?? tree.steps });
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // The address lags behind the last edit, and the tab may leave before it has caught up.
  const isResumed = location.hash === RESUME || (work && arrival?.type !== "navigate");
  const linked = nodesOf({ ...tree, steps: [...tree.steps, ...linked_steps] })[shown] ?? root;
  linked.step = { ...linked.step, marks: shown_marks.length ? shown_marks : undefined };
  const linkedLine = linked.path().map(({ step }) => step);
  const place = (isResumed && storage.place()) || {
    line: linkedLine,
    shown: linkedLine.length - 1,
  };
  const end = place.line.slice(1).reduce((at, step) => at.follow(step), root);
  const node = end.path()[place.shown] ?? end;
  if (!work) node.step = { ...node.step, marks: place.line[place.shown]?.marks };
  return node;
}
