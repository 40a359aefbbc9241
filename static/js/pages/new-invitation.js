import { find, findAll, pageData, setText } from "../lib/dom.js";
import { bindShortcuts, fieldOf } from "./shortcuts.js";

const CLOCK_FIELDS = ["clock", "minutes", "seconds"];

const form = /** @type {HTMLFormElement} */ (find("#new-game"));
const details = find("details", form);
/** @type {Record<string, string>} */
const defaults = pageData("defaults");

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

/** Says what is chosen under More options, so that nothing folded away comes as a surprise. */
function showFoldedChoices() {
  const values = new FormData(form);
  const shortcuts = findAll("[data-fill]", form).map(
    (each) => new URLSearchParams(each.dataset.fill),
  );
  const shown = shortcuts.filter((fill) =>
    [...fill].every(([name, value]) => values.get(name) === value),
  );
  const choices = findAll(".field", details).flatMap((field) => {
    const input = /** @type {HTMLInputElement} */ (
      field.querySelector("input:checked") ?? find("[name]", field)
    );
    const value = `${values.get(input.name) ?? ""}`;
    const isUsual = value === defaults[input.name];
    const isClock = CLOCK_FIELDS.includes(input.name);
    if (!value || (isClock ? shown.some((fill) => fill.has("clock")) : isUsual)) return [];
    const label = find("legend, label", field).textContent;
    if (input.type === "checkbox" || input.type === "textarea") return [label];
    return [`${label}: ${input.type === "radio" ? input.parentElement?.textContent : value}`];
  });
  setText(find("#folded-choices"), choices.join(" · "));
}

// The browser cannot point at a bad field that is folded away.
details.addEventListener("invalid", () => details.setAttribute("open", ""), true);

bindShortcuts(form, () => {
  disableUnusedFields();
  showFoldedChoices();
});
