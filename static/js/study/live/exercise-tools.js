import { find, isChecked, onClick, setText } from "../../lib/dom.js";
import { isTurn } from "../tree.js";

/** @import { StudyState } from "../state.js" */
/** @import { ChapterList } from "./chapter-list.js" */
/** @import { ChapterSync } from "./sync.js" */

/**
 * An editor's controls, which make a chapter an exercise and say which moves solve it.
 * @param {StudyState} state
 * @param {ChapterSync} sync
 * @param {ChapterList} chapters
 */
export function bindExerciseTools(state, sync, chapters) {
  onClick("#set-exercise", () => {
    state.enqueue((node) => {
      sync.send({ type: "exercise", node: state.edit(node, []).key });
      return node;
    });
  });
  onClick("#end-exercise", () => sync.send({ type: "exercise", node: null }));
  onClick("#accept-move", () => {
    const is_right = isChecked("#accept-move");
    state.enqueue((node) => state.edit(node, [{ type: "accept", node: node.key, is_right }]));
  });
  state.watch(() => {
    const { node, path, editable, root } = state;
    const key = chapters.shown?.exercise;
    const start = key ? (editable.nodeAt(key) ?? root) : null;
    const isReaders = isTurn(node.step) && node.step.colour === start?.step.to_move;
    const isOther = node.parent?.children[0] !== node && path.slice(0, -1).includes(start ?? node);
    const box = /** @type {HTMLInputElement} */ (find("#accept-move"));
    Object.assign(box, {
      checked: node.isRight,
      disabled: !(isReaders && isOther && state.mayEdit),
    });
    find("#exercise-options").hidden = !start;
    find("#no-answer").hidden = start?.children.some((child) => !child.isPrivate) ?? true;
    find("#set-exercise").hidden = start === node || !state.mayEdit;
    setText(
      find("#set-exercise"),
      start ? gettext("Begin it from this position") : gettext("Make it an exercise from here"),
    );
  });
}
