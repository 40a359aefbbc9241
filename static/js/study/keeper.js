import { find, findAll, html, onClick, showLine } from "../lib/dom.js";
import { post, reasonOf } from "../lib/http.js";

/** Saves and exports a tree. Until it is saved, this tab keeps it through reloads and signing up. */
export class Keeper {
  /** @type {() => void} */
  saved = () => {};

  #form = find("#keeping");
  #key;
  #draft;
  #changes = 0;

  /**
   * @param {string} key names the tree that the page came with
   * @param {() => TreeJson} draft
   */
  constructor(key, draft) {
    this.#key = `study:${key}`;
    this.#draft = draft;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const isCopy = event.submitter?.id === "save-copy";
      this.#reporting(() => this.#save(isCopy ? undefined : this.#form.dataset.study));
    });
    onClick("#download", () => this.#reporting(() => this.#download()));
    onClick("#discard", () => {
      sessionStorage.removeItem(this.#key);
      location.assign(location.href.replace(/&?(move|line)=[^&]*/g, ""));
    });
    this.#showState();
  }

  /** @returns {StepJson[] | null} */
  unsavedSteps() {
    return this.#unsaved()?.steps ?? null;
  }

  changed() {
    this.#changes++;
    const unsaved = { steps: this.#draft().steps, revision: this.#revision };
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(unsaved));
    } catch {
      showLine(find("#not-kept"), gettext("This is too large for the tab to remember. Save it."));
    }
    this.#showState();
  }

  /** That of the unsaved changes, if the study has been saved elsewhere since they began. */
  get #revision() {
    return this.#unsaved()?.revision ?? Number(this.#form.dataset.revision ?? 0);
  }

  get #title() {
    return /** @type {HTMLInputElement} */ (find("[name=title]", this.#form)).value;
  }

  /** @returns {{steps: StepJson[], revision: number} | null} */
  #unsaved() {
    return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
  }

  #showState() {
    const isChanged = this.#unsaved() !== null;
    for (const element of findAll(".if-changed")) element.hidden = !isChanged;
    if (isChanged) showLine(find("#kept"), "");
  }

  /** @param {string | undefined} id */
  async #save(id) {
    const changes = this.#changes;
    const study = { tree: this.#draft(), title: this.#title, id, revision: this.#revision };
    const { url, revision } = await (await post("/studies/save/", study)).json();
    sessionStorage.removeItem(this.#key);
    if (!id) return location.assign(url);
    this.#form.dataset.revision = revision;
    this.saved();
    showLine(find("#kept"), gettext("Saved."));
    if (changes === this.#changes) this.#showState();
    else this.changed();
  }

  async #download() {
    const response = await post("/studies/export/", { tree: this.#draft(), title: this.#title });
    const href = URL.createObjectURL(await response.blob());
    const name = this.#title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "kropki";
    html("a", { href, download: `${name}.sgf` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  /** @param {() => Promise<void>} work */
  async #reporting(work) {
    showLine(find("#not-kept"), await work().then(() => "", reasonOf));
  }
}
