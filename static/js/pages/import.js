import { find, showOrHideText } from "../lib/dom.js";

const form = /** @type {HTMLFormElement} */ (find("#import"));
const fileInput = /** @type {HTMLInputElement} */ (find("[name=file]"));

form.addEventListener("submit", (event) => {
  const bytes = [...(fileInput.files ?? [])].reduce((sum, file) => sum + file.size, 0);
  const text = new Blob([/** @type {HTMLTextAreaElement} */ (find("[name=text]")).value]);
  const isTooLarge = bytes + text.size > Number(form.dataset.maxBytes);
  showOrHideText(
    find("#too-large"),
    isTooLarge ? gettext("An upload may be at most 5 MB in all.") : "",
  );
  find("#reading").hidden = isTooLarge;
  if (isTooLarge) event.preventDefault();
});

/** @param {DragEvent | ClipboardEvent} event */
function submitReceivedFiles(event) {
  const files = (event instanceof DragEvent ? event.dataTransfer : event.clipboardData)?.files;
  form.classList.remove("drag-over");
  if (!files?.length) return;
  event.preventDefault();
  fileInput.files = files;
  find("button.primary", form).click();
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("drag-over");
});
document.addEventListener("dragleave", () => form.classList.remove("drag-over"));
document.addEventListener("drop", submitReceivedFiles);
document.addEventListener("paste", submitReceivedFiles);
