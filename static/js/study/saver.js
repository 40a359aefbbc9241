import { find, findAll, html, onClick, showOrHideText } from "../lib/dom.js";
import { NoResponse, postForJson, refusalMessage } from "../lib/http.js";
import { removeBackup, showBackups } from "./backups.js";
import { downloadRecord } from "./download.js";
import { positionQuery } from "./links.js";
import { stepsOf } from "./tree.js";
import { warnBeforeUnload } from "./unload-warning.js";

/** @import { StudyState } from "./state.js" */
/** @import { StudyStorage } from "./storage.js" */
/** @import { TreeNode } from "./tree.js" */

const DEBOUNCE_MS = 250;

/** Keeps a board's work in the browser, until it becomes a study or is discarded. */
export class BoardSaver {
  #form = find("#save-form");
  #titleField = /** @type {HTMLInputElement} */ (find("[name=title]", this.#form));
  #state;
  #storage;
  /** The steps that the page came with, as JSON, to compare and to copy. */
  #storedSteps;
  /** The main line that the page came with. A recorded result is true of no other. */
  #playedLine;
  /** The steps that the page's URL gave, as JSON. They do not count as unsaved work. */
  #linkedSteps = "";
  #downloadedSteps = "";
  #timer = 0;
  #fitsInStorage = true;
  #isLeaving = false;

  /**
   * @param {StudyState} state
   * @param {StudyStorage} storage
   */
  constructor(state, storage) {
    this.#state = state;
    this.#storage = storage;
    this.#playedLine = mainLineOf(state.storedRoot);
    this.#storedSteps = canonical(stepsOf(state.storedRoot.descendants()));
    const work = storage.loadWork();
    if (work) this.#titleField.value = work.title ?? this.#title;
    else this.#linkedSteps = this.#stepsJson();
    this.#bindEvents();
    this.#update();
    this.#offerBackups();
    // They have signed up so as to keep it.
    if (work?.user === "" && "keepsAtOnce" in this.#form.dataset) this.#makeStudy();
  }

  /** Stores the unsaved work and updates the controls. */
  #update() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { steps: list } = this.#draft();
    const steps = canonical(list);
    const isUnsaved = this.#isUnsaved(steps);
    let room = { inTab: true, inBackup: true };
    if (isUnsaved) room = this.#storage.saveWork({ steps: list, title: this.#title });
    else this.#storage.clearWork();
    this.#fitsInStorage = room.inTab;
    showOrHideText(find("#not-remembered"), lackOfRoom(room));
    find("#unsaved").hidden = !isUnsaved || !this.#fitsInStorage;
    for (const button of findAll("#discard, #download")) {
      button.setAttribute("aria-disabled", `${steps === this.#storedSteps}`);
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
    return canonical(this.#draft().steps);
  }

  /** @param {string} steps */
  #isUnsaved(steps) {
    return steps !== this.#storedSteps && steps !== this.#linkedSteps;
  }

  #bindEvents() {
    this.#state.edited.listen(() => this.#update());
    // After a pause in typing, since serializing a large tree takes a while.
    this.#state.annotated.listen(() => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#update(), DEBOUNCE_MS);
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#makeStudy();
    });
    this.#titleField.addEventListener("input", () => this.#update());
    onClick("#download", (button) => {
      if (button.getAttribute("aria-disabled") === "true") return;
      button.setAttribute("aria-disabled", "true");
      this.#runAndReport(() => this.#download()).finally(() => this.#update());
    });
    onClick("#discard", () => {
      if (this.#stepsJson() !== this.#storedSteps)
        this.#state.replaceTree(JSON.parse(this.#storedSteps));
    });
    const flush = () => this.#timer && !this.#isLeaving && this.#update();
    addEventListener("pagehide", () => {
      // Even with no new edit, since another tab may have taken this one's backup over.
      if (!this.#isLeaving) this.#update();
      this.#storage.saveCursor(this.#state.cursor);
    });
    document.addEventListener("visibilitychange", flush);
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) this.#setLeaving(false);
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
        const steps = canonical(backup.steps);
        if (steps === this.#storedSteps) removeBackup(backup);
        return ![this.#stepsJson(), this.#storedSteps].includes(steps);
      });
    showBackups(find("#backup"), load, (backup) => {
      const button = html("button", {}, gettext("Restore them"));
      button.addEventListener("click", async ({ detail }) => {
        // A double click's second would fall on the row that takes this one's place.
        if (detail > 1) return;
        await this.#state.whenIdle();
        this.#update();
        this.#storage.setWorkAside(backup);
        this.#titleField.value = backup.title ?? this.#title;
        this.#state.replaceTree(backup.steps);
        await this.#state.whenIdle();
        this.#offerBackups();
      });
      return button;
    });
  }

  async #makeStudy() {
    if (this.#form.hasAttribute("aria-busy") || this.#isLeaving) return;
    this.#form.setAttribute("aria-busy", "true");
    await this.#runAndReport(() => this.#send());
    this.#form.removeAttribute("aria-busy");
  }

  /** The board takes no edit meanwhile, since the study would lack it. */
  async #send() {
    const submission = { tree: this.#draft(), title: this.#title, game: this.#form.dataset.game };
    const steps = canonical(submission.tree.steps);
    const headers = { "Idempotency-Key": this.#storage.idempotencyKey(this.#title + steps) };
    find(".table").toggleAttribute("inert", true);
    try {
      const { url } = await postForJson("/studies/save/", submission, { headers });
      // Shortcuts get past `inert`, and Safari 15.4 ignores it.
      if (this.#stepsJson() === steps) this.#storage.clearWork();
      else this.#update();
      this.#setLeaving(true);
      this.#storage.clearIdempotencyKey();
      location.assign(url + positionQuery(this.#state.node));
    } catch (error) {
      this.#setLeaving(false);
      // With no answer the study may have been made, and the same key finds it.
      if (!(error instanceof NoResponse)) this.#storage.clearIdempotencyKey();
      throw error;
    }
  }

  /** @param {boolean} isLeaving */
  #setLeaving(isLeaving) {
    clearTimeout(this.#timer);
    this.#isLeaving = isLeaving;
    find(".table").toggleAttribute("inert", isLeaving);
  }

  async #download() {
    const tree = this.#draft();
    await downloadRecord(tree, this.#title);
    this.#downloadedSteps = canonical(tree.steps);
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

/**
 * JSON in which equal steps are equal texts, whatever edits have reordered their fields.
 * @param {StepJson[]} steps
 */
function canonical(steps) {
  return JSON.stringify(steps.map((step) => Object.fromEntries(Object.entries(step).sort())));
}

/** @param {{inTab: boolean, inBackup: boolean}} room */
function lackOfRoom({ inTab, inBackup }) {
  if (!inTab) return gettext("This is too large for the tab to remember. Make it a study.");
  if (inBackup) return "";
  return gettext(
    "The browser has no room to keep this once the tab is closed. Make it a study, or discard other unsaved work under Studies.",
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
