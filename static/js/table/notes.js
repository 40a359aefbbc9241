import { find, setText } from "../lib/dom.js";
import { NoResponse, post, refusalMessage } from "../lib/http.js";

const DEBOUNCE_MS = 600;
const RETRY_MS = 5000;

/** Saves a correspondence player's notes as they are typed. */
export function bindNotes() {
  const field = /** @type {HTMLTextAreaElement} */ (find("#notes"));
  const status = find("#notes-status");
  let saved = field.defaultValue;
  /** @type {string | null} sent with no answer, so the server has either this or `saved` */
  let unanswered = null;
  let timer = 0;
  let isSaving = false;

  async function save() {
    clearTimeout(timer);
    if (isSaving) return;
    const notes = unanswered ?? field.value;
    if (notes === saved) return setText(status, gettext("Saved."));
    isSaving = true;
    try {
      await post(`${location.pathname}notes/`, { notes, previous: saved });
      [saved, unanswered] = [notes, null];
      timer = setTimeout(save);
    } catch (error) {
      setText(status, refusalMessage(error));
      unanswered = error instanceof NoResponse ? notes : null;
      if (unanswered !== null) timer = setTimeout(save, RETRY_MS);
    } finally {
      isSaving = false;
    }
  }

  field.addEventListener("input", () => {
    setText(status, "");
    clearTimeout(timer);
    timer = setTimeout(save, DEBOUNCE_MS);
  });
  field.addEventListener("change", save);
  addEventListener("beforeunload", (event) => field.value !== saved && event.preventDefault());
}
