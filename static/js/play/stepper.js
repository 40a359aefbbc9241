import { find, findAll, isTyping, onClick, setText } from "../lib/dom.js";

/**
 * A sequence of positions, of which one is shown.
 * @typedef {object} Line
 * @property {number} index
 * @property {number} last
 * @property {(index: number) => void} goTo
 * @property {(index: number) => boolean} captures
 */

/** @typedef {"first" | "back" | "forward" | "last" | "capture" | "play"} Step */

/** @type {Record<string, Step>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const AUTOPLAY_INTERVAL_MS = 700;
const WHEEL_STEP_PX = 40;

/** Steps through a line of positions by buttons, keys, the wheel, a slider or autoplay. */
export class Stepper {
  #root;
  #getLine;
  #sliders;
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {() => Line} getLine
   */
  constructor(root, getLine) {
    this.#root = root;
    this.#getLine = getLine;
    this.#sliders = /** @type {HTMLInputElement[]} */ (findAll(".slider", root));
    onClick(
      "[data-step]",
      ({ dataset }) => this.#runStep(/** @type {Step} */ (dataset.step)),
      root,
    );
    for (const slider of this.#sliders) {
      slider.addEventListener("input", () => this.#goTo(slider.valueAsNumber));
    }
    document.addEventListener("keydown", (event) => {
      const step = KEYS[event.key];
      const isHandledElsewhere =
        event.defaultPrevented || event.altKey || event.metaKey || isTyping(event);
      if (!step || isHandledElsewhere) return;
      event.preventDefault();
      this.#runStep(step === "forward" && event.shiftKey ? "capture" : step);
    });
  }

  /** @param {Element} element */
  bindWheel(element) {
    let scrolledPx = 0;
    element.addEventListener("wheel", (event) => {
      if (!(event instanceof WheelEvent) || event.ctrlKey) return;
      event.preventDefault();
      // A touchpad sends many small turns where a mouse sends one.
      scrolledPx += event.deltaMode ? Math.sign(event.deltaY) * WHEEL_STEP_PX : event.deltaY;
      if (Math.abs(scrolledPx) < WHEEL_STEP_PX) return;
      this.#runStep(scrolledPx > 0 ? "forward" : "back");
      scrolledPx = 0;
    });
  }

  draw() {
    const { index, last } = this.#getLine();
    for (const slider of this.#sliders) Object.assign(slider, { max: last, value: index });
    for (const button of findAll("[data-step]", this.#root)) {
      const step = /** @type {Step} */ (button.dataset.step);
      // Not `disabled`, which would drop the keyboard's focus at the end of the line.
      button.ariaDisabled = `${step === "play" ? last === 0 : this.#targetIndex(step) === index}`;
      if (step === "play") button.ariaPressed = `${this.#timer !== 0}`;
    }
    setText(find(".move-number", this.#root), `${index}/${last}`);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** @param {Step} step */
  #runStep(step) {
    if (step !== "play" || this.#timer) return this.#goTo(this.#targetIndex(step));
    this.#timer = setInterval(() => {
      const line = this.#getLine();
      if (line.index + 1 >= line.last) this.pause();
      line.goTo(this.#targetIndex("forward"));
    }, AUTOPLAY_INTERVAL_MS);
    const { index, last, goTo } = this.#getLine();
    goTo(index === last ? 0 : index);
  }

  /** @param {number} index */
  #goTo(index) {
    this.pause();
    this.#getLine().goTo(index);
  }

  /** @param {Step} step */
  #targetIndex(step) {
    const { index, last, captures } = this.#getLine();
    if (step === "capture") {
      for (let next = index + 1; next <= last; next++) if (captures(next)) return next;
      return index;
    }
    const back = Math.max(0, index - 1);
    return { first: 0, back, forward: Math.min(last, index + 1), last, play: index }[step];
  }
}
