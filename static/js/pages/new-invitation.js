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

/** Disables the fields that do not apply, since an invalid hidden one would block the form. */
function disableUnusedFields() {
  for (const input of form.querySelectorAll("input")) {
    if (input.closest(".needs-clock")) input.disabled = field("clock").value === "none";
    if (input.name === "audience" && input.value === "anyone") {
      input.disabled = /** @type {HTMLInputElement} */ (field("private")).checked;
      if (input.disabled && input.checked) field("audience").value = "link";
    }
  }
}

function update() {
  disableUnusedFields();
  for (const { button, values } of shortcuts) {
    button.ariaPressed = `${values.every(([name, value]) => field(name).value === value)}`;
  }
}

for (const { button, values } of shortcuts) {
  button.addEventListener("click", () => {
    for (const [name, value] of values) field(name).value = value;
    update();
  });
}
form.addEventListener("input", update);
// After Back, the browser fills the form in again only once the scripts have run.
addEventListener("pageshow", update);
update();
