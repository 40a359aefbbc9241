import { svg } from "../lib/dom.js";
import { placeOf, pointAt } from "../lib/notation.js";
import { Coordinates } from "./coordinates.js";
import { corners, pointsInside } from "./geometry.js";
import { MARGIN, paper } from "./paper.js";
import { circle, drawMark, numbered } from "./shapes.js";
import { Viewport } from "./viewport.js";

/** @import { Layer } from "./layers.js" */
/** @import { Mark } from "./shapes.js" */

let boardsMade = 0;

/** Draws what it is told. It knows no rules and no network. */
export class Board {
  /** @type {Point | undefined} */
  lastMove;

  #id = `board${++boardsMade}`;
  #realms = svg("g", {});
  #outlines = svg("g", {});
  #dotsGroup = svg("g", {});
  #lastMark = svg("g", {});
  #isNumbered = false;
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
    const sheet = { x: -MARGIN.before, y: -MARGIN.before, width: across, height: down };
    const coordinates = new Coordinates(width, height);
    this.viewport = new Viewport(this.element, sheet, (view, isZoomed) => {
      if (isZoomed) coordinates.showAlong(view, this.element.clientWidth / view.width);
      else coordinates.showInMargins();
    });
    element.append(...paper(width, height, this.#id));
    element.append(this.#realms, this.#outlines, this.#dotsGroup, this.#lastMark, this.#marks);
    element.append(coordinates.element);
  }

  /**
   * Redraws only the layers that differ from last time, so a late move costs what an early one did.
   * @param {Layer[]} layers
   */
  show(layers) {
    let same = 0;
    while (same < layers.length && this.#drawn[same]?.layer === layers[same]) same++;
    if (same === layers.length && same === this.#drawn.length) return;
    const isNextTurn = same === this.#drawn.length && same === layers.length - 1;
    while (this.#drawn.length > same) this.#erase();
    for (const layer of layers.slice(same)) this.#draw(layer, isNextTurn);
    this.lastMove = layers.at(-1)?.move;
    this.#lastMark.replaceChildren(...(this.lastMove ? [circle(this.lastMove, "last")] : []));
    if (this.lastMove) this.viewport.reveal(placeOf(this.lastMove));
  }

  /** @param {boolean} isOn takes effect at the next `show` */
  numberMoves(isOn) {
    if (isOn === this.#isNumbered) return;
    this.#isNumbered = isOn;
    while (this.#drawn.length) this.#erase();
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    this.#outlines.replaceChildren(...marks.filter((mark) => !("point" in mark)).map(drawMark));
    this.#marks.replaceChildren(...marks.filter((mark) => "point" in mark).map(drawMark));
  }

  /** @param {Point} point */
  isFree(point) {
    return !this.#dots.has(point) && !this.#dead.has(point);
  }

  /** @param {Point} point */
  dotAt(point) {
    return this.#dots.get(point)?.colour;
  }

  /** @param {Point} point */
  liveDotAt(point) {
    return this.#dead.has(point) ? undefined : this.dotAt(point);
  }

  /**
   * The point nearest to a place on the screen, if that is on the board.
   * @param {{clientX: number, clientY: number}} place
   */
  pointUnder(place) {
    const exact = this.viewport.onBoard(place);
    const [x, y] = [Math.round(exact.x), Math.round(exact.y)];
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? pointAt(x, y) : null;
  }

  /**
   * @param {Layer} layer
   * @param {boolean} isAnimated
   */
  #draw(layer, isAnimated) {
    const number = this.#isNumbered && layer.move ? layer.number : undefined;
    const dots = layer.dots.map(({ point, colour }) => {
      const element = number ? numbered(point, colour, number) : circle(point, `dot ${colour}`);
      this.#dots.set(point, { colour, element });
      return element;
    });
    const realms = layer.realms.map(({ owner, ring }) => {
      const fill = `url(#${this.#id}-${owner})`;
      const style = `realm ${owner}${isAnimated ? " fresh" : ""}`;
      return svg("polygon", { class: style, points: corners(ring), fill, pathLength: 1 });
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
