const COPIED_LABEL_MS = 2000;

/**
 * Makes a button copy a field's text.
 * @param {HTMLElement} button
 * @param {HTMLElement} element an input
 */
export function copyOnClick(button, element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const label = button.textContent;
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    field.select();
    // There is no clipboard object on plain HTTP, as on a home network.
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else document.execCommand("copy");
    button.textContent = gettext("Copied");
    setTimeout(() => button.replaceChildren(label ?? ""), COPIED_LABEL_MS);
  });
}
