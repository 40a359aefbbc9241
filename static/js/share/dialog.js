// The Share dialog. Its pictures and its embed show what the query of its link names.

import { copyOnClick } from "../lib/clipboard.js";
import { find, findAll, html, onClick, showOrHideText } from "../lib/dom.js";
import { bindModal, loadStyles } from "../lib/modal.js";

const EMBED_SIZE = { width: "640", height: "520" };

const dialog = /** @type {HTMLDialogElement} */ (find("#share-dialog"));
const link = /** @type {HTMLInputElement} */ (find("#link"));
const title = dialog.dataset.title ?? "";
const showModal = bindModal(dialog);
const styles = loadStyles("modal", "share");

export async function openDialog() {
  await styles;
  draw();
  showModal();
}

function draw() {
  const explanation = gettext("This line is too long for a link. Share it as a study, or as SGF.");
  showOrHideText(find("#no-link"), link.value ? "" : explanation);
  for (const part of findAll("[data-needs-link]", dialog)) part.hidden = !link.value;
  find("#share-sheet").hidden = !link.value || !navigator.share;
  if (!link.value) return;
  const { search } = new URL(link.value);
  for (const file of findAll("a[data-needs-link]", dialog)) Object.assign(file, { search });
  for (const field of findAll("#embed-code")) {
    Object.assign(field, { value: embedCode(location.origin + field.dataset.address + search) });
  }
}

/** @param {string} src */
function embedCode(src) {
  const frame = html("iframe", { src, title, ...EMBED_SIZE });
  frame.setAttribute("loading", "lazy");
  Object.assign(frame.style, { maxWidth: "100%", border: "0" });
  return frame.outerHTML;
}

link.addEventListener("change", draw);
for (const button of findAll("[data-copies]", dialog)) {
  copyOnClick(button, find(`#${button.dataset.copies}`));
}
// It is refused if the player closes the sheet, or presses again while it opens.
onClick("#share-sheet", () => navigator.share({ title, url: link.value }).catch(() => {}));
// So that its outcome, which the page reports, can be seen.
onClick("#download", () => dialog.close());
