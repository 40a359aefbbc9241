import { svg } from "../lib/dom.js";
import { placeOf, pointAt } from "../lib/notation.js";
import { corners, pointsInside } from "./geometry.js";
import { MARGIN, paper } from "./paper.js";

/** @import { Layer } from "./layers.js" */

/**
 * Something drawn over the position until the next call of `mark`. `style` is its CSS classes.
 * @typedef {{style: string} & ({point: Point} | {ring: string} | {path: string})} Mark
 */

let boardsMade = 0;

/** Draws what it is told. It knows no rules and no network. */
export class Board {
  #id = `board${++boardsMade}`;
  #realms = svg("g", {});
  #dotsGroup = svg("g", {});
  #lastMove = svg("g", {});
  #marks = svg("g", {});
  /** @type {Map<Point, {colour: Colour, element: SVGElement}>} */
  #dots = new Map();
  /** @type {Set<Point>} */
  #dead = new Set();
  /** @type {{layer: Layer, elements: SVGElement[], killed: Point[]}[]} */
  #drawn = [];

  /**
   * @param {Element} element an empty svg, whose parent gives it its room
   * @param {{width: number, height: number}} size
   */
  constructor(element, { width, height }) {
    this.element = /** @type {SVGSVGElement} */ (element);
    this.width = width;
    this.height = height;
    const margins = MARGIN.before + MARGIN.after - 1;
    const [across, down] = [width + margins, height + margins];
    this.aspect = across / down;
    element.setAttribute("viewBox", `${-MARGIN.before} ${-MARGIN.before} ${across} ${down}`);
    element.append(...paper(width, height, this.#id));
    element.append(this.#realms, this.#dotsGroup, this.#lastMove, this.#marks);
  }

  /**
   * Redraws only the layers that differ from last time, so a late move costs what an early one did.
   * @param {Layer[]} layers
   */
  show(layers) {
    let same = 0;
    while (same < layers.length && this.#drawn[same]?.layer === layers[same]) same++;
    if (same === layers.length && same === this.#drawn.length) return;
    while (this.#drawn.length > same) this.#erase();
    for (const layer of layers.slice(same)) this.#draw(layer);
    const move = layers.at(-1)?.move;
    this.#lastMove.replaceChildren(...(move ? [circle(move, "last")] : []));
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    this.#marks.replaceChildren(...marks.map(drawMark));
  }

  /** @param {Point} point */
  isFree(point) {
    return !this.#dots.has(point) && !this.#dead.has(point);
  }

  /** @param {Point} point */
  liveDotAt(point) {
    return this.#dead.has(point) ? undefined : this.#dots.get(point)?.colour;
  }

  /**
   * The point nearest to a place on the screen, if that is on the board.
   * @param {{clientX: number, clientY: number}} place
   */
  pointUnder({ clientX, clientY }) {
    const toBoard = this.element.getScreenCTM()?.inverse();
    const exact = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    const [x, y] = [Math.round(exact.x), Math.round(exact.y)];
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? pointAt(x, y) : null;
  }

  /** @param {Layer} layer */
  #draw(layer) {
    const dots = layer.dots.map(({ point, colour }) => {
      const element = circle(point, `dot ${colour}`);
      this.#dots.set(point, { colour, element });
      return element;
    });
    const realms = layer.realms.map(({ owner, ring }) => {
      const fill = `url(#${this.#id}-${owner})`;
      return svg("polygon", { class: `realm ${owner}`, points: corners(ring), fill });
    });
    const inside = layer.realms.flatMap(({ ring }) => pointsInside(ring));
    const killed = inside.filter((point) => !this.#dead.has(point));
    for (const point of killed) this.#setDead(point, true);
    this.#dotsGroup.append(...dots);
    this.#realms.append(...realms);
    this.#drawn.push({ layer, elements: [...dots, ...realms], killed });
  }

  #erase() {
    const top = this.#drawn.pop();
    if (!top) return;
    for (const point of top.killed) this.#setDead(point, false);
    for (const { point } of top.layer.dots) this.#dots.delete(point);
    for (const element of top.elements) element.remove();
  }

  /**
   * @param {Point} point
   * @param {boolean} isDead
   */
  #setDead(point, isDead) {
    if (isDead) this.#dead.add(point);
    else this.#dead.delete(point);
    this.#dots.get(point)?.element.classList.toggle("dead", isDead);
  }
}

/** @param {Mark} mark */
function drawMark(mark) {
  if ("point" in mark) return circle(mark.point, mark.style);
  if ("ring" in mark) return svg("polygon", { class: mark.style, points: corners(mark.ring) });
  return svg("polyline", { class: mark.style, points: corners(mark.path) });
}

/**
 * @param {Point} point
 * @param {string} style
 */
function circle(point, style) {
  const { x, y } = placeOf(point);
  return svg("circle", { class: style, cx: x, cy: y, r: radiusOf(style), "data-point": point });
}

/**
 * Here and not in the style sheet, because older Safari ignores `r` in CSS.
 * @param {string} style
 */
function radiusOf(style) {
  if (style.startsWith("dot red")) return 0.18;
  if (style.startsWith("dot")) return 0.26;
  return style === "completing" ? 0.2 : 0.44;
}
