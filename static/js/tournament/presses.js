// Sends the forms that have `data-updates` without leaving the page, in the order of their presses.

import { findAll, showOrHideText } from "../lib/dom.js";

const TIMEOUT_MS = 15_000;

export class Presses {
  #alert;
  #update;
  /** @type {unknown} the pairing that the alert is about */
  #failedAt;
  #last = Promise.resolve();
  /** @type {Map<unknown, {id: string, value: string}>} each pairing's latest unanswered press */
  #unanswered = new Map();

  /**
   * @param {HTMLElement} root
   * @param {HTMLElement} alert says why a press did not work
   * @param {(parts: Record<string, string>) => void} update is given the sections that a form names
   */
  constructor(root, alert, update) {
    this.#alert = alert;
    this.#update = update;
    root.addEventListener("submit", (event) => this.#onSubmit(event));
    alert.addEventListener("click", () => showOrHideText(alert, ""));
  }

  /** Call it after a redraw, which drops the marks. */
  markUnanswered() {
    const ids = [...this.#unanswered.values()].map(({ id }) => id);
    for (const button of findAll("[data-updates] button"))
      button.classList.toggle("sending", ids.includes(button.id));
  }

  /** @param {SubmitEvent} event */
  #onSubmit(event) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.dataset.updates) return;
    event.preventDefault();
    const { id, name, value } = /** @type {HTMLButtonElement} */ (event.submitter);
    const body = new FormData(form);
    body.set(name, value);
    // The same press may be meant again, once another organiser has changed the result.
    body.delete("form_id");
    const pairing = body.get("pairing");
    const [press, earlier] = [{ id, value }, this.#unanswered.get(pairing)];
    if (earlier?.value === value) return;
    // A correction of one's own last press is no clash with another organiser.
    if (earlier && pairing) body.set("shown", earlier.value);
    if (pairing) this.#unanswered.set(pairing, press);
    this.markUnanswered();
    this.#last = this.#last.then(async () => {
      await this.#send(form, body);
      if (this.#unanswered.get(pairing) === press) this.#unanswered.delete(pairing);
      this.markUnanswered();
    });
  }

  /**
   * @param {HTMLFormElement} form
   * @param {FormData} body
   */
  async #send(form, body) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    const markup = await fetch(form.action, { method: "POST", body, signal: abort.signal })
      .then((response) => response.text())
      .catch(() => "");
    clearTimeout(timer);
    const page = new DOMParser().parseFromString(markup, "text/html");
    const names = `${form.dataset.updates}`.split(" ");
    const fresh = findAll("[data-section]", page).filter((each) =>
      names.includes(`${each.dataset.section}`),
    );
    this.#update(Object.fromEntries(fresh.map((each) => [each.dataset.section, each.innerHTML])));
    const reason = page.querySelector(fresh.length ? "#refusal" : ".refusal, .flash")?.textContent;
    const failure = gettext("That was not saved. Check the connection, and press again.");
    const [text, pairing] = [reason || (fresh.length ? "" : failure), body.get("pairing")];
    // A success at another table leaves the alert, which may not have been read yet.
    if (text || pairing === this.#failedAt) showOrHideText(this.#alert, text);
    if (text) this.#failedAt = pairing;
  }
}
