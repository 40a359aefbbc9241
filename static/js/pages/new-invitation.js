import { find } from "../lib/dom.js";
import { bindShortcuts, fieldOf } from "./shortcuts.js";

const form = /** @type {HTMLFormElement} */ (find("#new-game"));

/** Disables the fields that do not apply, since an invalid hidden one would block the form. */
function disableUnusedFields() {
  for (const input of form.querySelectorAll("input")) {
    if (input.closest(".needs-clock"))
      input.disabled = ["none", "days"].includes(fieldOf(form, "clock").value);
    if (input.name === "audience" && input.value === "anyone") {
      input.disabled = /** @type {HTMLInputElement} */ (fieldOf(form, "private")).checked;
      if (input.disabled && input.checked) fieldOf(form, "audience").value = "link";
    }
  }
}

bindShortcuts(form, disableUnusedFields);
