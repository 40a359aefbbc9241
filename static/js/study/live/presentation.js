import { find, onClick, setText } from "../../lib/dom.js";
import { formatText } from "../../lib/format.js";
import { goTo } from "../../lib/go-to.js";
import { read, write } from "../json-storage.js";

/** @import { StudyState } from "../state.js" */
/** @import { TreeNode } from "../tree.js" */
/** @import { ChapterList } from "./chapter-list.js" */
/** @import { ChapterSync } from "./sync.js" */

/**
 * Sends the presenter's position, and takes everyone else there until they wander off. It has no
 * part in saving: an edit is stored whether or not its author follows.
 */
export class Presentation {
  #state;
  #data;
  #sync;
  #chapters;
  #overview;
  #shown;
  /** @type {StudyPresence | null} */
  #presence = null;
  /** A presenter's other pages follow too, as on a projector. */
  #isFollowing;
  /** @type {TreeNode} where the board was when it was last seen, or was last put */
  #place;
  /** A tab that the presenter has opened in the background must not take everyone there. */
  #hasBeenSeen = !document.hidden;

  /**
   * @param {StudyState} state
   * @param {ChapterData} data
   * @param {ChapterSync} sync
   * @param {ChapterList} chapters
   */
  constructor(state, data, sync, chapters) {
    this.#state = state;
    this.#data = data;
    this.#sync = sync;
    this.#chapters = chapters;
    this.#overview = data.overview;
    this.#shown = data.shown;
    this.#place = state.node;
    this.#isFollowing = this.#beginsFollowing();
    state.changed.listen(() => this.#onBoardChange());
    onClick("#follow", () => this.#setFollowing(true));
    onClick("#edit-comment", () => this.#wander());
    onClick("#present", () => this.handOver(find("#presentation").dataset.nick ?? null));
    find("#chapters").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement) this.#setFollowing(false);
    });
    document.addEventListener("visibilitychange", () => {
      this.#hasBeenSeen = true;
      this.#update();
    });
  }

  /** Whether the board is where a presenter has put it. */
  get isLed() {
    return this.#isFollowing && Boolean(this.#presence?.has_presenter);
  }

  /** @param {string | null} nick */
  handOver(nick) {
    this.#sync.send({ type: "hand-over", nick });
  }

  /** @param {StudyOverview} overview */
  showOverview(overview) {
    const [was, is] = [this.#overview.is_presenter, overview.is_presenter];
    this.#overview = overview;
    // Whoever is given the board leads from where they are, with the moves that they have tried.
    // Whoever gives it follows.
    if (is && !was && this.#state.node.isPrivate) this.#state.edit(this.#state.node, []);
    if (was !== is) this.#setFollowing(!is);
    else this.#update();
  }

  /** @param {StudyPresence} presence */
  showPresence(presence) {
    this.#presence = presence;
    this.#update();
  }

  /** @param {StudyEdit} edit */
  receive(edit) {
    const { chapter, shown: node } = edit;
    if (!chapter || !node || this.#sync.isOwn(edit)) return;
    this.#shown = { chapter, node };
    if (this.#overview.is_presenter) this.#setFollowing(true);
    else this.#update();
  }

  /**
   * Goes to a position for the reader, without counting as their own choice.
   * @param {TreeNode} node
   */
  moveTo(node) {
    this.#place = node;
    this.#state.select(node);
    this.#update();
  }

  /** A link to a position keeps it, and homework is done alone. Within a study, a tab goes on as it was. */
  #beginsFollowing() {
    const query = new URLSearchParams(location.search);
    const remembered = query.has("chapter") ? read(sessionStorage, this.#storageKey) : null;
    if (["move", "line", "alone"].some((name) => query.has(name))) return false;
    return remembered ?? !this.#overview.is_presenter;
  }

  get #storageKey() {
    return `study-following:${this.#data.study}`;
  }

  #onBoardChange() {
    const state = this.#state;
    const hasMoved = state.node !== state.current(this.#place);
    this.#place = state.node;
    if (hasMoved) this.#wander();
  }

  #wander() {
    this.#setFollowing(false);
  }

  /** @param {boolean} isFollowing */
  #setFollowing(isFollowing) {
    this.#isFollowing = isFollowing;
    write(sessionStorage, this.#storageKey, isFollowing);
    this.#update();
  }

  #update() {
    if (this.isLed) this.#follow();
    else if (this.#overview.is_presenter && !this.#isFollowing) this.#lead();
    this.#draw();
  }

  #follow() {
    const { chapter, node: key } = this.#shown;
    const node = this.#state.editable.nodeAt(key);
    if (chapter === this.#data.chapter) {
      if (node && node !== this.#state.node) this.moveTo(node);
    } else if (this.#chapters.has(chapter) && !document.hidden) {
      write(sessionStorage, this.#storageKey, true);
      // Back would otherwise lead to a page that comes here again.
      goTo(this.#chapters.urlOf(chapter), "replace");
    }
  }

  /** Someone who works alone sends nothing. */
  #lead() {
    const { chapter } = this.#data;
    const node = this.#state.path.findLast((each) => !each.isPrivate)?.key ?? "";
    const isKnown = chapter === this.#shown.chapter && node === this.#shown.node;
    if (isKnown || !this.#hasBeenSeen || (this.#presence?.pages ?? 0) < 2) return;
    this.#shown = { chapter, node };
    this.#sync.send({ type: "show", node });
  }

  #draw() {
    const { presenter, is_presenter, may_present } = this.#overview;
    const isPresented = !is_presenter && Boolean(presenter && this.#presence?.has_presenter);
    const hasCompany = (this.#presence?.count ?? 0) > 1;
    const text = is_presenter
      ? gettext("You are presenting.")
      : !isPresented
        ? gettext("Nobody is presenting.")
        : this.#isFollowing
          ? gettext("You are following %(nick)s.")
          : gettext("%(nick)s is presenting.");
    setText(find("#presenter"), formatText(text, { nick: presenter ?? "" }));
    const isClosed = this.#shown.chapter && !this.#chapters.has(this.#shown.chapter);
    find("#follow").hidden = !isPresented || this.#isFollowing || Boolean(isClosed);
    find("#present").hidden = !may_present || is_presenter;
    find("#presentation").hidden = !(isPresented || (hasCompany && (is_presenter || may_present)));
  }
}
