import { prefersReducedMotion } from "../lib/preferences.js";

/**
 * @typedef {{x: number, y: number}} Coords
 * @typedef {Coords & {width: number, height: number}} Box
 */

const MIN_VISIBLE_SQUARES = 6;
/** A finger cannot pick among points that are closer than this. */
const MIN_SQUARE_PX = 15;
const COMFORTABLE_SQUARE_PX = 25;
const GLIDE_MS = 220;

/**
 * Zooms and pans the visible part of a board. Lengths are in squares. The view has the shape of the
 * element, which need not be the board's.
 */
export class Viewport {
  /** When the view last moved by itself. */
  revealedAt = -Infinity;

  #element;
  #onChange;
  #bounds;
  /** The smallest view that shows the whole board. */
  #whole;
  #view;
  /** Where the view is gliding to, or else the view itself. */
  #target;
  #animationFrame = 0;
  #widthPx = 0;
  #isOnFight = false;

  /**
   * @param {SVGSVGElement} element
   * @param {Box} bounds
   * @param {(view: Box, isZoomed: boolean) => void} onChange
   */
  constructor(element, bounds, onChange) {
    this.#onChange = onChange;
    this.#element = element;
    this.#bounds = this.#whole = this.#view = this.#target = bounds;
    this.#jumpTo(bounds);
    new ResizeObserver(() => this.#fitElement()).observe(element.parentElement ?? element);
  }

  get isZoomed() {
    return this.#target.width < this.#whole.width - 0.01;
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
    const { x, y } = fixed ?? centreOf(view);
    const min = Math.min(1, MIN_VISIBLE_SQUARES / Math.min(view.width, view.height));
    const scale = clamp(1 / factor, min, this.#whole.width / view.width);
    this.#jumpTo({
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
    this.#jumpTo({ ...this.#view, x: this.#view.x + right, y: this.#view.y + down });
  }

  /**
   * Pans as little as is needed to show a place and its surroundings.
   * @param {Coords} place
   */
  reveal({ x, y }, radius = 1.5) {
    if (!this.isZoomed) return;
    const view = this.#target;
    const padding = Math.min(radius, view.width / 3, view.height / 3);
    this.#glideTo({
      ...view,
      x: clamp(view.x, x + padding - view.width, x - padding),
      y: clamp(view.y, y + padding - view.height, y - padding),
    });
  }

  /**
   * Zooms in on a place if the squares are too small for a finger, and tells whether it did.
   * @param {Coords} place
   */
  zoomForFinger(place) {
    this.#fitElement();
    const { width, height } = this.#target;
    const squarePx = this.#widthPx / width;
    if (squarePx >= MIN_SQUARE_PX) return false;
    const scale = squarePx / COMFORTABLE_SQUARE_PX;
    this.#glideTo(boxAround(place, width * scale, height * scale));
    return true;
  }

  /**
   * On a touch screen, zooms to the fight as play begins or resumes, and out when the whole board
   * matters. In between, the zoom is the player's.
   * @param {Coords | null} fight null for the whole board
   */
  autoZoom(fight) {
    if (Boolean(fight) === this.#isOnFight) return;
    this.#isOnFight = Boolean(fight);
    if (!matchMedia("(pointer: coarse)").matches) return;
    this.#fitElement();
    if (fight) this.zoomForFinger(fight);
    else this.#glideTo(this.#whole);
  }

  /** Gives the view the element's shape. A zoomed view keeps its centre and its scale. */
  #fitElement() {
    const { width, height } = this.#element.getBoundingClientRect();
    const aspect = width / height;
    const isUnchanged =
      width === this.#widthPx &&
      Math.abs((aspect * this.#whole.height) / this.#whole.width - 1) < 0.002;
    if (!width || !height || isUnchanged) return;
    const zoomedWidth = this.isZoomed
      ? (this.#target.width * width) / (this.#widthPx || width)
      : Infinity;
    const wholeWidth = Math.max(this.#bounds.width, this.#bounds.height * aspect);
    const viewWidth = Math.min(zoomedWidth, wholeWidth);
    this.#widthPx = width;
    this.#whole = boxAround(centreOf(this.#bounds), wholeWidth, wholeWidth / aspect);
    this.#jumpTo(boxAround(centreOf(this.#target), viewWidth, viewWidth / aspect));
  }

  /** @param {Box} wanted */
  #jumpTo(wanted) {
    cancelAnimationFrame(this.#animationFrame);
    this.#target = confine(wanted, this.#bounds);
    this.#show(this.#target);
  }

  /**
   * Moves the view so that the eye can follow.
   * @param {Box} wanted
   */
  #glideTo(wanted) {
    const [from, to] = [this.#view, confine(wanted, this.#bounds)];
    const { x, y, width } = this.#target;
    if (Math.hypot(to.x - x, to.y - y, to.width - width) < 0.01) return;
    this.revealedAt = performance.now();
    if (prefersReducedMotion() || document.readyState !== "complete") return this.#jumpTo(to);
    this.#target = to;
    const step = () => {
      const progress = Math.min(1, (performance.now() - this.revealedAt) / GLIDE_MS);
      this.#show(blend(from, to, 1 - (1 - progress) ** 2));
      if (progress < 1) this.#animationFrame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#animationFrame);
    step();
  }

  /** @param {Box} view */
  #show(view) {
    this.#view = view;
    this.#element.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
    this.#element.classList.toggle("zoomed", this.isZoomed);
    this.#onChange(view, this.isZoomed);
  }
}

/**
 * Shifts a view to lie within the bounds, or to be centred on them where it is the larger.
 * @param {Box} view
 * @param {Box} bounds
 * @returns {Box}
 */
function confine(view, bounds) {
  /** @type {(axis: "x" | "y", size: "width" | "height") => number} */
  const start = (axis, size) => {
    const slack = bounds[size] - view[size];
    return bounds[axis] + (slack < 0 ? slack / 2 : clamp(view[axis] - bounds[axis], 0, slack));
  };
  return { ...view, x: start("x", "width"), y: start("y", "height") };
}

/** @param {Box} box */
function centreOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {Coords} centre
 * @param {number} width
 * @param {number} height
 */
function boxAround({ x, y }, width, height) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {number} progress from 0 to 1
 */
function blend(from, to, progress) {
  /** @param {keyof Box} key */
  const between = (key) => from[key] + (to[key] - from[key]) * progress;
  return { x: between("x"), y: between("y"), width: between("width"), height: between("height") };
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.max(min, Math.min(max, value));
}
