import { find, findAll } from "../lib/dom.js";

const form = /** @type {HTMLFormElement} */ (find("#new-game"));
const shortcuts = findAll("[data-fill]", form).map((button) => ({
  button,
  values: [...new URLSearchParams(button.dataset.fill)],
}));

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));
}

function markMatchingShortcuts() {
  for (const { button, values } of shortcuts) {
    button.ariaPressed = `${values.every(([name, value]) => field(name).value === value)}`;
  }
}

for (const { button, values } of shortcuts) {
  button.addEventListener("click", () => {
    for (const [name, value] of values) field(name).value = value;
    markMatchingShortcuts();
  });
}
form.addEventListener("input", markMatchingShortcuts);
markMatchingShortcuts();
