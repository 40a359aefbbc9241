import { html, setContent } from "../lib/dom.js";

/** @import { Prompt } from "./prompts.js" */

/** The place beside the board where one prompt at a time is shown. */
export class PromptBox {
  #element;
  /** @type {Prompt | null} */
  #prompt = null;

  /**
   * @param {HTMLElement} element
   * @param {() => void} answered
   */
  constructor(element, answered) {
    this.#element = element;
    // The buttons outlive a redraw, so each click looks up the newest prompt's action.
    element.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      this.#prompt?.choices[Number(target.value)]?.act();
      answered();
    });
  }

  /** @param {Prompt | null} prompt */
  show(prompt) {
    this.#prompt = prompt;
    this.#element.hidden = !prompt;
    if (!prompt) return this.#element.replaceChildren();
    const buttons = prompt.choices.map(({ label }, index, { length }) => {
      const className = index === 0 && length > 1 ? "primary" : "";
      return html("button", { value: `${index}`, className }, label);
    });
    setContent(this.#element, [
      html("h2", {}, prompt.title),
      ...prompt.body,
      html("div", { className: "buttons" }, ...buttons),
    ]);
  }
}
