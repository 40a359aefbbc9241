import { goTo } from "../../lib/go-to.js";
import { postForJson } from "../../lib/http.js";
import { EditableTree } from "../editable-tree.js";
import { mergeInto } from "../merging.js";
import { stepsOf } from "../tree.js";
import { chapterOf, lostEdits, rootStepOf, stepsOfLost, withoutDrafts } from "./lost-work.js";

/** @import { LostEdit } from "./lost-work.js" */

/**
 * Makes a study of their own for someone who can no longer put their work back, with a chapter for
 * each that it was in, and goes there. Rejects with a `Refusal`.
 * @param {LostEdit[]} edits
 */
export async function rescue(edits) {
  let made;
  for (const chapter of new Set(edits.map(chapterOf))) {
    const own = edits.filter((edit) => chapterOf(edit) === chapter);
    const [first] = /** @type {[LostEdit]} */ (own);
    const { heading, title } = first.origin;
    const editable = new EditableTree({ ...heading, steps: [rootStepOf(first)] });
    for (const edit of withoutDrafts(own))
      editable.edit(mergeInto(editable, stepsOfLost(edit, editable.root.step)).operations, false);
    const tree = { ...heading, steps: stepsOf(editable.root.descendants()) };
    const headers = { "Idempotency-Key": first.id };
    /** @type {{url: string, study: string}} */
    const answer = await postForJson(
      "/studies/save/",
      // The study that it comes from may be private, and name a class's pupils.
      { study: made?.study, title, tree, is_private: true },
      { headers },
    );
    made ??= answer;
    for (const { id } of own) lostEdits.remove(id);
  }
  if (made) goTo(made.url);
}
