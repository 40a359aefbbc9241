import { showLine } from "../lib/dom.js";

/** Names the opponent's offer while another prompt has its place, or that place is off the screen. */
export class OfferSign {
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
    for (const change of ["scroll", "resize"]) addEventListener(change, () => this.#draw());
  }

  /**
   * @param {{title: string} | null} offer
   * @param {boolean} isInBox
   */
  follow(offer, isInBox) {
    this.#title = offer?.title ?? "";
    this.#isInBox = isInBox;
    this.#draw();
  }

  #draw() {
    const heading = this.#title && this.#isInBox && this.#box.querySelector("h2");
    const place = heading ? heading.getBoundingClientRect() : null;
    const isSeen = place && place.top >= 0 && place.bottom <= innerHeight;
    showLine(this.#element, isSeen ? "" : this.#title);
  }
}
