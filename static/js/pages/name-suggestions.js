import { html } from "../lib/dom.js";

const DEBOUNCE_MS = 150;

/**
 * Makes a text field a combobox that offers players' names as one types. A `datalist` would hide
 * those that match only once their accents are folded.
 * @param {HTMLInputElement} field
 * @param {string} url answers `?q=` with `names`
 */
export function suggestNames(field, url) {
  const list = html("ul", { id: `${field.id}-names`, className: "suggestions", role: "listbox" });
  let timer = 0;

  async function fetchNames() {
    const typed = field.value;
    /** @type {{names: string[]}} */
    const { names } = await fetch(`${url}?q=${encodeURIComponent(typed)}`)
      .then((response) => response.json())
      .catch(() => ({ names: [] }));
    if (typed === field.value && document.activeElement === field) show(names);
  }

  /** @param {string[]} names */
  function show(names) {
    const options = names.map((name, index) =>
      html("li", { id: `${list.id}-${index}`, role: "option", onclick: () => choose(name) }, name),
    );
    list.replaceChildren(...options);
    list.hidden = !names.length;
    field.setAttribute("aria-expanded", `${names.length > 0}`);
    field.removeAttribute("aria-activedescendant");
  }

  /** @param {string} name */
  function choose(name) {
    clearTimeout(timer);
    field.value = name;
    show([]);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const options = [...list.children];
    const index = options.findIndex((option) => option.getAttribute("aria-selected") === "true");
    const current = options[index];
    const next = { ArrowDown: options[index + 1] ?? options[0], ArrowUp: options[index - 1] };
    if (options.length && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const chosen = next[event.key] ?? options.at(-1);
      for (const option of options) option.setAttribute("aria-selected", `${option === chosen}`);
      field.setAttribute("aria-activedescendant", chosen?.id ?? "");
    } else if (event.key === "Enter" && current) choose(current.textContent ?? "");
    else if (event.key === "Escape" && options.length) show([]);
    else return;
    event.preventDefault();
  }

  list.ariaLabel = gettext("Suggested names");
  field.after(list);
  Object.assign(field, { autocomplete: "off", role: "combobox", ariaAutoComplete: "list" });
  field.setAttribute("aria-controls", list.id);
  show([]);
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(fetchNames, DEBOUNCE_MS);
  });
  field.addEventListener("keydown", onKey);
  field.addEventListener("blur", () => show([]));
  // The field keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
