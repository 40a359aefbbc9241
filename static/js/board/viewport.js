/**
 * @typedef {{x: number, y: number}} Place
 * @typedef {Place & {width: number, height: number}} Box
 */

const FEWEST_SQUARES = 6;

/** The part of the sheet that is in view. Lengths are in squares. */
export class Viewport {
  /** When `reveal` last moved the view. */
  revealedAt = -Infinity;

  #element;
  #changed;
  #sheet;
  #view;

  /**
   * @param {SVGSVGElement} element
   * @param {Box} sheet
   * @param {(view: Box, isZoomed: boolean) => void} changed
   */
  constructor(element, sheet, changed) {
    this.#changed = changed;
    this.#element = element;
    this.#sheet = this.#view = sheet;
    this.#show(sheet);
  }

  /**
   * @param {{clientX: number, clientY: number}} onScreen
   * @returns {Place}
   */
  onBoard({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#element.getScreenCTM()?.inverse());
  }

  /**
   * @param {number} factor
   * @param {Place} [fixed] stays where it is on the screen
   */
  zoom(factor, fixed) {
    const view = this.#view;
    const { x, y } = fixed ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    const least = Math.min(1, FEWEST_SQUARES / Math.min(view.width, view.height));
    const scale = clamp(1 / factor, least, this.#sheet.width / view.width);
    this.#show({
      x: x - (x - view.x) * scale,
      y: y - (y - view.y) * scale,
      width: view.width * scale,
      height: view.height * scale,
    });
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#show({ ...this.#view, x: this.#view.x + right, y: this.#view.y + down });
  }

  /** @param {Place} place is brought into view with its neighbours, by the least move */
  reveal({ x, y }) {
    if (!this.isZoomed) return;
    const view = this.#view;
    const room = 1.5;
    this.pan(
      x - clamp(x, view.x + room, view.x + view.width - room),
      y - clamp(y, view.y + room, view.y + view.height - room),
    );
    if (this.#view.x !== view.x || this.#view.y !== view.y) this.revealedAt = performance.now();
  }

  get isZoomed() {
    return this.#view.width < this.#sheet.width - 0.01;
  }

  /** @param {Box} wanted */
  #show({ x, y, width, height }) {
    const sheet = this.#sheet;
    const left = clamp(x, sheet.x, sheet.x + sheet.width - width);
    const top = clamp(y, sheet.y, sheet.y + sheet.height - height);
    this.#view = { x: left, y: top, width, height };
    this.#element.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.#element.classList.toggle("zoomed", this.isZoomed);
    this.#changed(this.#view, this.isZoomed);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
