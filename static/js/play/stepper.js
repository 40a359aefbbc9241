import { find, findAll, isTyping, onClick, setText } from "../lib/dom.js";

/**
 * A row of positions, of which one is shown.
 * @typedef {object} Line
 * @property {number} index
 * @property {number} last
 * @property {(index: number) => void} goTo
 * @property {(index: number) => boolean} captures
 */

/** @typedef {"first" | "back" | "forward" | "last" | "capture" | "play"} Step */

/** @type {Record<string, Step>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const PLAY_EVERY = 700;
const WHEEL_A_STEP = 40;

/** Steps through a line by buttons, keys, the wheel and a slider, or by itself. */
export class Stepper {
  #root;
  #line;
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {Line} line
   */
  constructor(root, line) {
    this.#root = root;
    this.#line = line;
    onClick("[data-step]", ({ dataset }) => this.#take(/** @type {Step} */ (dataset.step)), root);
    for (const slider of this.#sliders()) {
      slider.addEventListener("input", () => this.#goTo(slider.valueAsNumber));
    }
    document.addEventListener("keydown", (event) => {
      const step = KEYS[event.key];
      const isTaken = event.defaultPrevented || event.altKey || event.metaKey || isTyping(event);
      if (!step || isTaken) return;
      event.preventDefault();
      this.#take(step === "forward" && event.shiftKey ? "capture" : step);
    });
  }

  /** @param {Element} element */
  followWheelOver(element) {
    let turned = 0;
    element.addEventListener("wheel", (event) => {
      if (!(event instanceof WheelEvent) || event.ctrlKey) return;
      event.preventDefault();
      // A touchpad sends many small turns where a mouse sends one.
      turned += event.deltaMode ? Math.sign(event.deltaY) * WHEEL_A_STEP : event.deltaY;
      if (Math.abs(turned) < WHEEL_A_STEP) return;
      this.#take(turned > 0 ? "forward" : "back");
      turned = 0;
    });
  }

  draw() {
    const { index, last } = this.#line;
    for (const slider of this.#sliders()) Object.assign(slider, { max: last, value: index });
    for (const button of findAll("[data-step]", this.#root)) {
      const step = /** @type {Step} */ (button.dataset.step);
      // Not `disabled`, which would drop the keyboard's focus at the end of the line.
      button.ariaDisabled = `${step === "play" ? last === 0 : this.#aimOf(step) === index}`;
      if (step === "play") button.ariaPressed = `${this.#timer !== 0}`;
    }
    setText(find(".move-number", this.#root), `${index}/${last}`);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  #sliders() {
    return /** @type {HTMLInputElement[]} */ (findAll(".slider", this.#root));
  }

  /** @param {Step} step */
  #take(step) {
    if (step !== "play" || this.#timer) return this.#goTo(this.#aimOf(step));
    const line = this.#line;
    this.#timer = setInterval(() => {
      if (line.index + 1 >= line.last) this.pause();
      line.goTo(this.#aimOf("forward"));
    }, PLAY_EVERY);
    line.goTo(line.index === line.last ? 0 : line.index);
  }

  /** @param {number} index */
  #goTo(index) {
    this.pause();
    this.#line.goTo(index);
  }

  /** @param {Step} step */
  #aimOf(step) {
    const { index, last } = this.#line;
    if (step === "capture") {
      for (let at = index + 1; at <= last; at++) if (this.#line.captures(at)) return at;
      return index;
    }
    const back = Math.max(0, index - 1);
    return { first: 0, back, forward: Math.min(last, index + 1), last, play: index }[step];
  }
}
