import { findAll } from "../lib/dom.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function fieldOf(form, name) {
  return /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));
}

/**
 * Makes each `data-fill` button fill in the fields that it names, and look pressed while they have
 * its values.
 * @param {HTMLFormElement} form
 * @param {() => void} onChange called at once, and after any change to the form
 */
export function bindShortcuts(form, onChange) {
  const shortcuts = findAll("[data-fill]", form).map((button) => ({
    button,
    values: [...new URLSearchParams(button.dataset.fill)],
  }));

  function update() {
    onChange();
    for (const { button, values } of shortcuts) {
      button.ariaPressed = `${values.every(([name, value]) => fieldOf(form, name).value === value)}`;
    }
  }

  for (const { button, values } of shortcuts) {
    button.addEventListener("click", () => {
      for (const [name, value] of values) fieldOf(form, name).value = value;
      update();
    });
  }
  form.addEventListener("input", update);
  // After Back, the browser fills the form in again only once the scripts have run.
  addEventListener("pageshow", update);
  update();
}
