import { find, findAll, html, onClick, showLine } from "../lib/dom.js";
import { NoAnswer, post, postForJson, reasonOf } from "../lib/http.js";
import { warnOnLeaving } from "./leaving.js";

/** @import { Editor } from "./editor.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { StudyStorage, Work } from "./storage.js" */
/** @import { Node } from "./tree.js" */

/**
 * @typedef {{tree: TreeJson, title: string, id?: string, revision: number}} Submission
 * @typedef {{id: string, url: string, revision: number}} Saved
 */

const BURST_MS = 250;

/** Saves and exports a tree, and has the browser keep it until then. */
export class StudySaver {
  /** @type {(steps: StepJson[]) => void} called when the server has a new version of this study */
  saved = () => {};

  #form = find("#save-form");
  #titleField = /** @type {HTMLInputElement} */ (find("[name=title]", this.#form));
  #explorer;
  #root;
  #storage;
  /** The version that the server has. Its steps are JSON, to compare and to copy. */
  #stored;
  /** Of the version that the present work began from. */
  #revision;
  /** @type {Map<string, number>} the same for work that came out of storage, by its steps */
  #revisions = new Map();
  /** The steps as the page's address gave them, which are nobody's work. */
  #linked = "";
  #downloaded = "";
  #timer = 0;
  #isRemembered = true;
  #isSaving = false;
  #isLeaving = false;
  /** @type {{submission: Submission, isNew: boolean} | null} */
  #unanswered = null;
  /** @type {Saved | null} made from this page, which has yet to go there */
  #newStudy = null;
  #lastSave = "";

  /**
   * @param {Explorer} explorer
   * @param {Editor} editor
   * @param {StudyStorage} storage
   * @param {StepJson[]} storedSteps in the order in which a draft lists them
   */
  constructor(explorer, editor, storage, storedSteps) {
    this.#explorer = explorer;
    this.#root = /** @type {Node} */ (explorer.path[0]);
    this.#storage = storage;
    this.#revision = Number(this.#form.dataset.revision ?? 0);
    const title = this.#titleField.defaultValue;
    this.#stored = { steps: JSON.stringify(storedSteps), title, revision: this.#revision };
    const work = storage.work();
    if (work) this.#takeUp(work);
    else this.#linked = this.#steps();
    this.#listen(editor);
    this.changed();
    this.#offerSpare(editor);
  }

  /** For edits that come in bursts, as keys do: writing out a large tree takes a while. */
  changedSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.changed(), BURST_MS);
  }

  /** To be called after every edit. */
  changed() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { steps: list } = this.#draft();
    const steps = JSON.stringify(list);
    const isStored = steps === this.#stored.steps;
    this.#revision = isStored
      ? this.#stored.revision
      : (this.#revisions.get(steps) ?? this.#revision);
    const isWork = this.#isWork(steps);
    if (isWork) {
      const work = { steps: list, revision: this.#revision, title: this.#title };
      this.#isRemembered = this.#storage.keepWork(work);
      showLine(find("#save-status"), "");
    } else {
      this.#storage.dropWork();
      this.#isRemembered = true;
    }
    const tooLarge = gettext("This is too large for the tab to remember. Save it.");
    showLine(find("#not-remembered"), this.#isRemembered ? "" : tooLarge);
    find("#unsaved").hidden = !isWork || !this.#isRemembered;
    for (const button of findAll("#discard, #download")) {
      button.setAttribute("aria-disabled", `${isStored}`);
    }
  }

  get #title() {
    return this.#titleField.value;
  }

  #draft() {
    return this.#explorer.draftOf(this.#root.descendants());
  }

  #steps() {
    return JSON.stringify(this.#draft().steps);
  }

  get #isRenamed() {
    return Boolean(this.#form.dataset.study) && this.#title !== this.#stored.title;
  }

  /** @param {string} steps */
  #isWork(steps) {
    return (steps !== this.#stored.steps && steps !== this.#linked) || this.#isRenamed;
  }

  /** @param {Work} work */
  #takeUp({ steps, revision, title }) {
    this.#revision = revision;
    this.#revisions.set(JSON.stringify(steps), revision);
    this.#titleField.value = title ?? this.#title;
  }

  /** @param {Editor} editor */
  #listen(editor) {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const isNew = event.submitter?.id === "save-copy" || !this.#form.dataset.study;
      if (!this.#isSaving && !this.#isLeaving) this.#saveOnce(isNew);
    });
    this.#titleField.addEventListener("input", () => this.changed());
    onClick("#download", (button) => {
      if (button.getAttribute("aria-disabled") === "true") return;
      button.setAttribute("aria-disabled", "true");
      this.#reporting(() => this.#download()).finally(() => this.changed());
    });
    onClick("#discard", () => {
      if (this.#steps() !== this.#stored.steps) editor.replaceTree(JSON.parse(this.#stored.steps));
    });
    const catchUp = () => this.#timer && !this.#isLeaving && this.changed();
    addEventListener("pagehide", catchUp);
    document.addEventListener("visibilitychange", catchUp);
    addEventListener("pageshow", () => {
      this.#isLeaving = false;
    });
    warnOnLeaving((isTabKept) => {
      catchUp();
      const steps = this.#steps();
      if (this.#isLeaving || !this.#isWork(steps) || steps === this.#downloaded) return false;
      return !(isTabKept && this.#isRemembered);
    });
  }

  /** @param {Editor} editor */
  #offerSpare(editor) {
    const spare = this.#storage.spareWork();
    if (!spare || [this.#steps(), this.#stored.steps].includes(JSON.stringify(spare.steps))) return;
    find("#backup").hidden = false;
    onClick("#restore", () => {
      find("#backup").hidden = true;
      this.#takeUp(spare);
      editor.replaceTree(spare.steps);
    });
  }

  /** @param {boolean} isNew whether to make a new study, and not to overwrite the page's */
  async #saveOnce(isNew) {
    this.#isSaving = true;
    this.#form.setAttribute("aria-busy", "true");
    await this.#reporting(() => this.#save(isNew));
    this.#form.removeAttribute("aria-busy");
    this.#isSaving = false;
  }

  /** @param {boolean} isNew */
  async #save(isNew) {
    // A save whose answer was lost may have been made. Its answer says what this one must follow.
    if (this.#unanswered?.isNew === isNew) await this.#send(this.#unanswered.submission, isNew);
    const own = { id: this.#form.dataset.study, revision: this.#revision };
    const { id, revision } = isNew ? (this.#newStudy ?? { id: undefined, revision: 0 }) : own;
    const submission = { tree: this.#draft(), title: this.#title, id, revision };
    if (contentOf(submission, isNew) !== this.#lastSave) await this.#send(submission, isNew);
    if (isNew && this.#newStudy) return this.#open(this.#newStudy, submission);
    showLine(find("#save-status"), gettext("Saved."));
    this.changed();
  }

  /**
   * @param {Submission} submission
   * @param {boolean} isNew
   */
  async #send(submission, isNew) {
    const headers = { "Idempotency-Key": this.#storage.saveKey() };
    this.#unanswered = null;
    try {
      /** @type {Saved} */
      const saved = await postForJson("/studies/save/", submission, headers);
      this.#lastSave = contentOf(submission, isNew);
      if (isNew) this.#newStudy = saved;
      else this.#noteStored(submission, saved.revision);
    } catch (error) {
      if (error instanceof NoAnswer) this.#unanswered = { submission, isNew };
      throw error;
    } finally {
      if (!this.#unanswered) this.#storage.dropSaveKey();
    }
  }

  /**
   * @param {Submission} submission
   * @param {number} revision
   */
  #noteStored({ tree, title }, revision) {
    this.#stored = { steps: JSON.stringify(tree.steps), title, revision };
    this.#revision = revision;
    this.#revisions.clear();
    this.#linked = "";
    this.saved(tree.steps);
  }

  /**
   * Goes to a new study, and takes along what was changed while it was being saved.
   * @param {Saved} saved
   * @param {Submission} sent
   */
  #open({ url, revision }, sent) {
    this.#isLeaving = true;
    clearTimeout(this.#timer);
    this.#lastSave = "";
    this.#newStudy = null;
    this.#storage.dropWork();
    if (this.#steps() !== JSON.stringify(sent.tree.steps)) {
      this.#storage.forBoard(url).keepWork({ steps: this.#draft().steps, revision });
    }
    location.assign(url);
  }

  async #download() {
    const tree = this.#draft();
    const response = await post("/studies/export/", { tree, title: this.#title });
    const href = URL.createObjectURL(await response.blob());
    const name = this.#title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "kropki";
    html("a", { href, download: `${name}.sgf` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    this.#downloaded = JSON.stringify(tree.steps);
  }

  /** @param {() => Promise<void>} work */
  async #reporting(work) {
    await this.#explorer.settled();
    showLine(find("#save-error"), await work().then(() => "", reasonOf));
  }
}

/**
 * @param {Submission} submission
 * @param {boolean} isNew
 */
function contentOf({ tree, title }, isNew) {
  return JSON.stringify([tree.steps, title, isNew]);
}
