import { showOrHideText } from "../lib/dom.js";

/** Shows the opponent's offer in a banner while its prompt is replaced or off the screen. */
export class OfferBanner {
  #element;
  #box;
  #title = "";
  #isInBox = false;

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} box where prompts are shown
   */
  constructor(element, box) {
    this.#element = element;
    this.#box = box;
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.#draw());
  }

  /**
   * @param {{title: string} | null} offer
   * @param {boolean} isInBox
   */
  update(offer, isInBox) {
    this.#title = offer?.title ?? "";
    this.#isInBox = isInBox;
    this.#draw();
  }

  #draw() {
    const heading = this.#title && this.#isInBox && this.#box.querySelector("h2");
    const rect = heading ? heading.getBoundingClientRect() : null;
    const isVisible = rect && rect.top >= 0 && rect.bottom <= innerHeight;
    showOrHideText(this.#element, isVisible ? "" : this.#title);
  }
}
