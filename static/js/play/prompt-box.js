import { html, setContent } from "../lib/dom.js";
import { hold } from "../lib/stray-presses.js";

/** @import { Mark } from "../board/shapes.js" */

/**
 * A message with buttons beside the board, and the marks that the board shows with it.
 * @typedef {object} Prompt
 * @property {string} title
 * @property {Node[]} body a line or two, so that the buttons are always in the same place
 * @property {Node[]} [details] the rest, which goes below the buttons
 * @property {boolean} [isReminder] not a question, so its button avoids where answers go
 * @property {"offer" | "confirmation"} [decides] set if the main choice can decide the game
 * @property {{label: string, action: () => void}[]} choices the first is the main one
 * @property {Mark[]} [marks]
 */

/** Shows one prompt at a time beside the board, and manages its focus. */
export class PromptBox {
  #element;
  /** @type {Prompt | null} */
  #prompt = null;
  /** @type {HTMLElement | null} the button that raised the question, to which the focus returns */
  #opener = null;

  /**
   * @param {HTMLElement} element
   * @param {() => void} onAnswer
   */
  constructor(element, onAnswer) {
    this.#element = element;
    // The buttons outlive a redraw, so each click looks up the newest prompt's action.
    element.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      this.#prompt?.choices[Number(target.value)]?.action();
      onAnswer();
    });
  }

  /** @param {Prompt | null} prompt */
  show(prompt) {
    const element = this.#element;
    const hadFocus = element.contains(document.activeElement);
    const isNew = prompt?.title !== this.#prompt?.title;
    const before = this.#prompt;
    this.#prompt = prompt;
    element.hidden = !prompt;
    if (prompt) this.#render(prompt, before);
    else element.replaceChildren();
    if (prompt && isNew && document.activeElement?.matches("[data-action]")) {
      this.#opener = /** @type {HTMLElement} */ (document.activeElement);
      element.focus({ preventScroll: true });
      // Only for the keyboard: a scroll would bring something else under a finger.
      if (element.matches(":focus-visible")) element.scrollIntoView({ block: "nearest" });
    } else if (hadFocus && !(prompt && element.contains(document.activeElement))) {
      // A box that has just been hidden may keep the focus until the next frame.
      (prompt ? element : this.#opener)?.focus({ preventScroll: true });
    }
  }

  /**
   * @param {Prompt} prompt
   * @param {Prompt | null} before
   */
  #render(prompt, before) {
    const buttons = prompt.choices.map(({ label }, index, { length }) => {
      const className = index === 0 && length > 1 ? "primary" : "";
      return html("button", { value: `${index}`, className }, label);
    });
    const summary = html(
      "div",
      { className: prompt.isReminder ? "prompt-summary reminder" : "prompt-summary" },
      html("div", {}, html("h2", {}, prompt.title), ...prompt.body),
      ...(buttons.length ? [html("div", { className: "buttons" }, ...buttons)] : []),
    );
    const hasChanged = setContent(this.#element, [summary, ...(prompt.details ?? [])]);
    // A confirmation that the player has just opened is no surprise to them.
    const isSurprise = prompt.decides === "offer" || prompt.title === before?.title;
    const [main] = buttons;
    if (!main || !hasChanged || !prompt.decides || !isSurprise) return;
    main.toggleAttribute("data-replaces", prompt.decides === before?.decides);
    hold(main);
  }
}
