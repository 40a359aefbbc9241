/**
 * @typedef {{x: number, y: number}} Coords
 * @typedef {Coords & {width: number, height: number}} Box
 */

const MIN_VISIBLE_SQUARES = 6;

/** Zooms and pans the visible part of a board. Lengths are in squares. */
export class Viewport {
  /** When `reveal` last moved the view. */
  revealedAt = -Infinity;

  #element;
  #onChange;
  #bounds;
  #view;

  /**
   * @param {SVGSVGElement} element
   * @param {Box} bounds
   * @param {(view: Box, isZoomed: boolean) => void} onChange
   */
  constructor(element, bounds, onChange) {
    this.#onChange = onChange;
    this.#element = element;
    this.#bounds = this.#view = bounds;
    this.#setView(bounds);
  }

  /**
   * Converts a screen position to board coordinates.
   * @param {{clientX: number, clientY: number}} onScreen
   * @returns {Coords}
   */
  toBoardCoords({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#element.getScreenCTM()?.inverse());
  }

  /**
   * @param {number} factor
   * @param {Coords} [fixed] the centre of the zoom, which stays in place on the screen
   */
  zoom(factor, fixed) {
    const view = this.#view;
    const { x, y } = fixed ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    const min = Math.min(1, MIN_VISIBLE_SQUARES / Math.min(view.width, view.height));
    const scale = clamp(1 / factor, min, this.#bounds.width / view.width);
    this.#setView({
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
    this.#setView({ ...this.#view, x: this.#view.x + right, y: this.#view.y + down });
  }

  /**
   * Pans as little as is needed to show a point and its neighbours.
   * @param {Coords} place
   */
  reveal({ x, y }) {
    if (!this.isZoomed) return;
    const view = this.#view;
    const padding = 1.5;
    this.pan(
      x - clamp(x, view.x + padding, view.x + view.width - padding),
      y - clamp(y, view.y + padding, view.y + view.height - padding),
    );
    if (this.#view.x !== view.x || this.#view.y !== view.y) this.revealedAt = performance.now();
  }

  get isZoomed() {
    return this.#view.width < this.#bounds.width - 0.01;
  }

  /**
   * Applies a view, shifted to stay within the board's bounds.
   * @param {Box} wanted
   */
  #setView({ x, y, width, height }) {
    const bounds = this.#bounds;
    const left = clamp(x, bounds.x, bounds.x + bounds.width - width);
    const top = clamp(y, bounds.y, bounds.y + bounds.height - height);
    this.#view = { x: left, y: top, width, height };
    this.#element.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.#element.classList.toggle("zoomed", this.isZoomed);
    this.#onChange(this.#view, this.isZoomed);
  }
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(max, value));
}
