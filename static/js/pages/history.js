import { find, findAll } from "../lib/dom.js";
import { suggestNames } from "./name-suggestions.js";

const form = find("#filters");
for (const field of findAll("[name=player], [name=opponent]", form)) {
  suggestNames(/** @type {HTMLInputElement} */ (field), form.dataset.names ?? "");
}

// Keeps the address short. An empty player stays, because it means "anyone" and not "me".
form.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const [name, value] of [...formData]) if (!value && name !== "player") formData.delete(name);
});

if (matchMedia("(min-width: 50rem)").matches) {
  for (const details of findAll("details.filters")) details.setAttribute("open", "");
}
