import { html } from "../lib/dom.js";

const DEBOUNCE_MS = 150;

/** Makes a text field a combobox that offers players' names as one types. */
export class NameSuggestions {
  #field;
  #url;
  #list;
  #timer = 0;

  /**
   * @param {HTMLInputElement} field
   * @param {string} url answers `?q=` with `names`
   */
  constructor(field, url) {
    this.#field = field;
    this.#url = url;
    this.#list = html("ul", { id: `${field.id}-names`, className: "suggestions" });
    this.#list.setAttribute("role", "listbox");
    this.#list.setAttribute("aria-label", gettext("Suggested names"));
    field.after(this.#list);
    field.autocomplete = "off";
    field.setAttribute("role", "combobox");
    field.setAttribute("aria-autocomplete", "list");
    field.setAttribute("aria-controls", this.#list.id);
    this.#show([]);
    field.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#fetchNames(), DEBOUNCE_MS);
    });
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("blur", () => this.#show([]));
    // The field keeps the focus, or the list would close before the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  async #fetchNames() {
    const typed = this.#field.value;
    /** @type {{names: string[]}} */
    const { names } = await fetch(`${this.#url}?q=${encodeURIComponent(typed)}`)
      .then((response) => response.json())
      .catch(() => ({ names: [] }));
    if (typed === this.#field.value && document.activeElement === this.#field) this.#show(names);
  }

  /** @param {string[]} names */
  #show(names) {
    const options = names.map((name, index) => {
      const option = html("li", { id: `${this.#list.id}-${index}` }, name);
      option.setAttribute("role", "option");
      option.addEventListener("click", () => this.#choose(name));
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = !names.length;
    this.#field.setAttribute("aria-expanded", `${names.length > 0}`);
    this.#field.removeAttribute("aria-activedescendant");
  }

  /** @param {string} name */
  #choose(name) {
    clearTimeout(this.#timer);
    this.#field.value = name;
    this.#show([]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const options = [...this.#list.children];
    const index = options.findIndex((option) => option.getAttribute("aria-selected") === "true");
    const current = options[index];
    const next = { ArrowDown: options[index + 1] ?? options[0], ArrowUp: options[index - 1] };
    if (options.length && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      const chosen = next[event.key] ?? options.at(-1);
      for (const option of options) option.setAttribute("aria-selected", `${option === chosen}`);
      this.#field.setAttribute("aria-activedescendant", chosen?.id ?? "");
    } else if (event.key === "Enter" && current) this.#choose(current.textContent ?? "");
    else if (event.key === "Escape" && options.length) this.#show([]);
    else return;
    event.preventDefault();
  }
}
