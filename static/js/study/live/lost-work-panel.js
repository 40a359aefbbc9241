import { find, html, onClick, showOrHideText } from "../../lib/dom.js";
import { formatText } from "../../lib/format.js";
import { goTo } from "../../lib/go-to.js";
import { postForJson, refusalMessage } from "../../lib/http.js";
import { backupsOf, removeBackup, showBackups } from "../backups.js";
import {
  chapterOf,
  commentsIn,
  lostEdits,
  rootStepOf,
  stepsOfLost,
  withoutDrafts,
} from "./lost-work.js";
import { rescue } from "./rescue.js";

/** @import { StudyState } from "../state.js" */
/** @import { ChapterList } from "./chapter-list.js" */
/** @import { LostEdit } from "./lost-work.js" */
/** @import { ChapterSync } from "./sync.js" */

const RESTORE_HASH = "#restore";

/** Tells an author what of their work the study lacks, and puts it back if they wish. */
export class LostWorkPanel {
  #panel = find("#lost-work");
  #state;
  #data;
  #chapters;
  /** @type {LostEdit[]} held here too, in case the browser has no room for them */
  #edits;

  /**
   * @param {StudyState} state
   * @param {ChapterData} data
   * @param {ChapterSync} sync
   * @param {ChapterList} chapters
   */
  constructor(state, data, sync, chapters) {
    this.#state = state;
    this.#data = data;
    this.#chapters = chapters;
    this.#edits = lostEdits.of(data.user, data.study);
    sync.lost.listen((edit) => {
      lostEdits.put(edit);
      const others = this.#edits.filter(({ id }) => id !== edit.id);
      this.#edits = [...others, edit].sort((one, other) => one.at - other.at);
      this.#draw();
    });
    onClick("#restore-work", () => this.#restore());
    onClick("#rescue-work", () =>
      rescue(this.#edits).catch((error) => {
        showOrHideText(find(".refusal", this.#panel), refusalMessage(error));
      }),
    );
    state.watch(() => {
      find("#restore-work").hidden = chapters.isEmpty;
    });
    onClick("#discard-work", () => {
      if (confirm(gettext("Discard this unsaved work?"))) this.#forget(this.#edits);
    });
    this.#draw();
    if (location.hash === RESTORE_HASH) this.#restore();
    if (data.chapter === data.study) this.#offerBackups();
  }

  #draw() {
    const edits = withoutDrafts(this.#edits);
    const reasons = [...new Set(edits.map(({ reason }) => reason))];
    const count = edits.flatMap(({ operation }) => ("steps" in operation ? operation.steps : []));
    const moves = count.length && formatText(gettext("Moves: %(count)s"), { count: count.length });
    this.#panel.hidden = !edits.length;
    find(".details", this.#panel).replaceChildren(
      ...[...reasons, moves].flatMap((text) => (text ? [html("p", {}, text)] : [])),
      ...commentsIn(edits).map((text) => html("blockquote", { className: "users-text" }, text)),
    );
  }

  /** Puts this chapter's work back, or else goes to the chapter that has some. */
  async #restore() {
    const [state, [first]] = [this.#state, this.#edits];
    await state.whenIdle();
    const isHere = this.#chapters.has(this.#data.chapter);
    const own = this.#edits.filter((edit) => isHere && chapterOf(edit) === this.#data.chapter);
    try {
      for (const edit of withoutDrafts(own))
        state.select(state.merge(stepsOfLost(edit, state.root.step)));
      // A reader who may not edit has it only on this page, so the browser keeps it too.
      if (state.mayEdit) this.#forget(own);
      if (first && !own.length) await this.#goToChapterOf(first);
      showOrHideText(find(".refusal", this.#panel), "");
    } catch (error) {
      showOrHideText(find(".refusal", this.#panel), refusalMessage(error));
    }
  }

  /**
   * A chapter that has been deleted is made again, empty.
   * @param {LostEdit} edit
   */
  async #goToChapterOf(edit) {
    const { study } = this.#data;
    let chapter = chapterOf(edit);
    if (!this.#chapters.has(chapter)) {
      const { heading, title } = edit.origin;
      const body = { study, title, tree: { ...heading, steps: [rootStepOf(edit)] } };
      const headers = { "Idempotency-Key": edit.id };
      const made = await postForJson("/studies/save/", body, { headers });
      for (const each of this.#edits.filter((other) => chapterOf(other) === chapter))
        lostEdits.put({
          ...each,
          operation: Object.assign(each.operation, { chapter: made.chapter }),
        });
      chapter = made.chapter;
    }
    goTo(this.#chapters.urlOf(chapter) + RESTORE_HASH);
  }

  /** @param {LostEdit[]} edits */
  #forget(edits) {
    for (const { id } of edits) lostEdits.remove(id);
    this.#edits = this.#edits.filter((edit) => !edits.includes(edit));
    this.#draw();
  }

  /** A browser may hold whole trees from when a study had to be saved. */
  #offerBackups() {
    const load = () =>
      backupsOf(`${this.#data.user ?? ""}`).filter(({ board }) => board === location.pathname);
    showBackups(find("#backup"), load, (backup) => {
      const onclick = () => {
        this.#state.select(this.#state.merge(backup.steps));
        if (this.#state.mayEdit) removeBackup(backup);
        this.#offerBackups();
      };
      return html("button", { onclick }, gettext("Restore them"));
    });
  }
}
