import { find, findAll, html, onClick, showOrHideText } from "../lib/dom.js";
import { NoResponse, post, postForJson, refusalMessage } from "../lib/http.js";
import { removeBackup, showBackups } from "./backups.js";
import { RESUME_HASH } from "./links.js";
import { stepsOf } from "./tree.js";
import { warnBeforeUnload } from "./unload-warning.js";

/** @import { StudyState } from "./state.js" */
/** @import { StudyStorage, UnsavedWork } from "./storage.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {{tree: TreeJson, title: string, id?: string, revision: number}} Submission
 * @typedef {{id: string, url: string, revision: number}} Saved
 */

const DEBOUNCE_MS = 250;
const DOWNLOAD_URL_LIFETIME_MS = 60_000;

/** Saves and exports a study's tree, and keeps unsaved work in the browser's storage. */
export class StudySaver {
  #form = find("#save-form");
  #titleField = /** @type {HTMLInputElement} */ (find("[name=title]", this.#form));
  #state;
  #storage;
  /** The version that the server has. Its steps are JSON, to compare and to copy. */
  #stored;
  /** The main line that the page came with. A recorded result is true of no other. */
  #playedLine;
  /** The revision that the present work began from. */
  #revision;
  /** @type {Map<string, number>} the base revision of restored work, by its steps as JSON */
  #revisions = new Map();
  /** The steps that the page's URL gave, as JSON. They do not count as unsaved work. */
  #linkedSteps = "";
  #downloadedSteps = "";
  #timer = 0;
  #fitsInStorage = true;
  #isLeaving = false;
  /** @type {{submission: Submission, isNew: boolean} | null} */
  #unanswered = null;
  /** @type {Saved | null} a study created from this page, and not yet opened */
  #newStudy = null;
  #lastSave = "";

  /**
   * @param {StudyState} state
   * @param {StudyStorage} storage
   */
  constructor(state, storage) {
    const storedSteps = stepsOf(state.storedRoot.descendants());
    this.#state = state;
    this.#storage = storage;
    this.#playedLine = mainLineOf(state.storedRoot);
    this.#revision = Number(this.#form.dataset.revision ?? 0);
    const title = this.#titleField.defaultValue;
    this.#stored = { steps: JSON.stringify(storedSteps), title, revision: this.#revision };
    const work = storage.loadWork();
    if (work) this.#adoptWork(work);
    else this.#linkedSteps = this.#stepsJson();
    this.#bindEvents();
    this.#update();
    this.#offerBackups();
  }

  /** Stores the unsaved work and updates the save controls. */
  #update() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { steps: list } = this.#draft();
    const steps = JSON.stringify(list);
    const isStored = steps === this.#stored.steps;
    this.#revision = isStored
      ? this.#stored.revision
      : (this.#revisions.get(steps) ?? this.#revision);
    const isUnsaved = this.#isUnsaved(steps);
    let room = { inTab: true, inBackup: true };
    if (isUnsaved) {
      room = this.#storage.saveWork({ steps: list, revision: this.#revision, title: this.#title });
      showOrHideText(find("#save-status"), "");
    } else {
      this.#storage.clearWork();
    }
    this.#fitsInStorage = room.inTab;
    showOrHideText(find("#not-remembered"), lackOfRoom(room));
    find("#unsaved").hidden = !isUnsaved || !this.#fitsInStorage;
    for (const button of findAll("#discard, #download")) {
      button.setAttribute("aria-disabled", `${isStored}`);
    }
  }

  get #title() {
    return this.#titleField.value;
  }

  #draft() {
    const tree = { ...this.#state.tree, steps: stepsOf(this.#state.root.descendants()) };
    if (mainLineOf(this.#state.root) === this.#playedLine) return tree;
    const { RE: _, ...facts } = tree.facts;
    return { ...tree, facts };
  }

  #stepsJson() {
    return JSON.stringify(this.#draft().steps);
  }

  get #isRenamed() {
    return Boolean(this.#form.dataset.study) && this.#title !== this.#stored.title;
  }

  /** @param {string} steps */
  #isUnsaved(steps) {
    return (steps !== this.#stored.steps && steps !== this.#linkedSteps) || this.#isRenamed;
  }

  /** @param {UnsavedWork} work */
  #adoptWork({ steps, revision, title }) {
    this.#revision = revision;
    this.#revisions.set(JSON.stringify(steps), revision);
    this.#titleField.value = title ?? this.#title;
  }

  #bindEvents() {
    this.#state.edited.listen(() => this.#update());
    // After a pause in typing, since serializing a large tree takes a while.
    this.#state.annotated.listen(() => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#update(), DEBOUNCE_MS);
    });
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (this.#form.hasAttribute("aria-busy") || this.#isLeaving) return;
      const isNew = event.submitter?.id === "save-copy" || !this.#form.dataset.study;
      this.#form.setAttribute("aria-busy", "true");
      await this.#runAndReport(() => this.#save(isNew));
      this.#form.removeAttribute("aria-busy");
    });
    this.#titleField.addEventListener("input", () => this.#update());
    onClick("#download", (button) => {
      if (button.getAttribute("aria-disabled") === "true") return;
      button.setAttribute("aria-disabled", "true");
      this.#runAndReport(() => this.#download()).finally(() => this.#update());
    });
    onClick("#discard", () => {
      if (this.#stepsJson() !== this.#stored.steps)
        this.#state.replaceTree(JSON.parse(this.#stored.steps));
    });
    const flush = () => this.#timer && !this.#isLeaving && this.#update();
    addEventListener("pagehide", () => {
      // Even with no new edit, since another tab may have taken this one's backup over.
      if (!this.#isLeaving) this.#update();
      this.#storage.saveCursor(this.#state.cursor);
    });
    document.addEventListener("visibilitychange", flush);
    addEventListener("pageshow", () => {
      this.#isLeaving = false;
    });
    warnBeforeUnload((staysOnSite) => {
      flush();
      const steps = this.#stepsJson();
      if (this.#isLeaving || !this.#isUnsaved(steps) || steps === this.#downloadedSteps)
        return false;
      return !(staysOnSite && this.#fitsInStorage);
    });
  }

  #offerBackups() {
    const load = () =>
      this.#storage.otherBackups().filter((backup) => {
        const steps = JSON.stringify(backup.steps);
        const isRenamed = this.#form.dataset.study && backup.title && backup.title !== this.#title;
        if (steps === this.#stored.steps && !isRenamed) removeBackup(backup);
        return isRenamed || ![this.#stepsJson(), this.#stored.steps].includes(steps);
      });
    showBackups(find("#backup"), load, (backup) => {
      const button = html("button", {}, gettext("Restore them"));
      button.addEventListener("click", async ({ detail }) => {
        // A double click's second would fall on the row that takes this one's place.
        if (detail > 1) return;
        await this.#state.whenIdle();
        this.#update();
        this.#storage.setWorkAside(backup);
        this.#adoptWork(backup);
        this.#state.replaceTree(backup.steps);
        await this.#state.whenIdle();
        this.#offerBackups();
      });
      return button;
    });
  }

  /** @param {boolean} isNew whether to make a new study, and not to overwrite the page's */
  async #save(isNew) {
    // A save whose answer was lost may have been made. Its answer says what this one must follow.
    if (this.#unanswered?.isNew === isNew) await this.#send(this.#unanswered.submission, isNew);
    const own = { id: this.#form.dataset.study, revision: this.#revision };
    const { id, revision } = isNew ? (this.#newStudy ?? { id: undefined, revision: 0 }) : own;
    const submission = { tree: this.#draft(), title: this.#title, id, revision };
    if (contentOf(submission, isNew) !== this.#lastSave) await this.#send(submission, isNew);
    if (isNew && this.#newStudy) return this.#openNewStudy(this.#newStudy, submission);
    showOrHideText(find("#save-status"), gettext("Saved."));
    this.#update();
  }

  /**
   * @param {Submission} submission
   * @param {boolean} isNew
   */
  async #send(submission, isNew) {
    const headers = { "Idempotency-Key": this.#storage.idempotencyKey() };
    this.#unanswered = null;
    try {
      /** @type {Saved} */
      const saved = await postForJson("/studies/save/", submission, headers);
      this.#lastSave = contentOf(submission, isNew);
      if (isNew) this.#newStudy = saved;
      else this.#markSaved(submission, saved.revision);
    } catch (error) {
      if (error instanceof NoResponse) this.#unanswered = { submission, isNew };
      throw error;
    } finally {
      if (!this.#unanswered) this.#storage.clearIdempotencyKey();
    }
  }

  /**
   * @param {Submission} submission
   * @param {number} revision
   */
  #markSaved({ tree, title }, revision) {
    this.#stored = { steps: JSON.stringify(tree.steps), title, revision };
    this.#revision = revision;
    this.#revisions.clear();
    this.#linkedSteps = "";
    this.#state.markSaved(tree.steps);
  }

  /**
   * Goes to a new study, at the same position and with what was changed while it was being saved.
   * @param {Saved} saved
   * @param {Submission} sent
   */
  #openNewStudy({ url, revision }, sent) {
    this.#isLeaving = true;
    clearTimeout(this.#timer);
    this.#lastSave = "";
    this.#newStudy = null;
    this.#storage.clearWork();
    const storage = this.#storage.forBoard(url);
    if (this.#stepsJson() !== JSON.stringify(sent.tree.steps)) {
      storage.saveWork({ steps: this.#draft().steps, revision });
    }
    storage.saveCursor(this.#state.cursor);
    location.assign(url + RESUME_HASH);
  }

  async #download() {
    const tree = this.#draft();
    const response = await post("/studies/export/", { tree, title: this.#title });
    const href = URL.createObjectURL(await response.blob());
    const name = this.#title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "kropki";
    html("a", { href, download: `${name}.sgf` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_LIFETIME_MS);
    this.#downloadedSteps = JSON.stringify(tree.steps);
  }

  /**
   * Runs a task after the queued edits, and shows its error if it fails.
   * @param {() => Promise<void>} work
   */
  async #runAndReport(work) {
    await this.#state.whenIdle();
    showOrHideText(find("#save-error"), await work().then(() => "", refusalMessage));
  }
}

/** @param {{inTab: boolean, inBackup: boolean}} room */
function lackOfRoom({ inTab, inBackup }) {
  if (!inTab) return gettext("This is too large for the tab to remember. Save it.");
  if (inBackup) return "";
  return gettext(
    "The browser has no room to keep this once the tab is closed. Save it, or discard other unsaved work under Studies.",
  );
}

/**
 * Returns the main line's moves and set-ups as text.
 * @param {TreeNode} root
 */
function mainLineOf(root) {
  const changes = root.line().filter(({ step }) => step.kind);
  return changes.map(({ text }) => text).join();
}

/**
 * @param {Submission} submission
 * @param {boolean} isNew
 */
function contentOf({ tree, title }, isNew) {
  return JSON.stringify([tree.steps, title, isNew]);
}
