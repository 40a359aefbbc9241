import { EditableTree } from "../editable-tree.js";
import { mergeInto } from "../merging.js";
import { StudyState } from "../state.js";
import { latestPlayed } from "./followed-game.js";

/** @import { BoardData } from "../initial-node.js" */

/**
 * Builds a chapter's state at the position that the address names. A link's own steps and marks are
 * shown, but they are not the study's until an editor builds on them.
 * @param {BoardData} board
 * @param {ChapterData} chapter
 */
export function openChapter(board, chapter) {
  const editable = new EditableTree(board.tree, chapter);
  const query = new URLSearchParams(location.search);
  const summary = chapter.overview.chapters.find(({ id }) => id === chapter.chapter);
  const isLinked = query.has("move") || query.has("line");
  // For a presenter too, who would otherwise show everyone an exercise's answer.
  const start = summary?.exercise
    ? (editable.nodeAt(summary.exercise) ?? editable.root)
    : undefined;
  const usual = start ?? (summary?.is_live ? latestPlayed(editable.root) : undefined);
  const node = (isLinked ? undefined : usual) ?? linkedNode(editable, board, chapter.keys);
  const data = { ...board, can_change: true };
  const state = new StudyState(data, editable, { node, storedRoot: editable.root });
  if (query.has("marks")) state.linkedMarks = { node, marks: board.shown_marks };
  return { state, data };
}

/**
 * @param {EditableTree} editable
 * @param {BoardData} board
 * @param {string[]} keys
 */
function linkedNode(editable, { linked_steps, shown }, keys) {
  const known = editable.nodeAt(keys[linked_steps[0]?.parent ?? shown] ?? "") ?? editable.root;
  const added = linked_steps.map((step) => ({ ...step, marks: undefined }));
  const line = [...known.path().map(({ step }) => step), ...added];
  const steps = line.map((step, index) => ({ ...step, parent: index - 1 }));
  if (!added.length) return known;
  const { operations, keys: merged } = mergeInto(editable, steps);
  editable.edit(operations, true);
  return editable.nodeAt(merged.at(-1) ?? "") ?? known;
}
