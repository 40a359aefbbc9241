import { svg } from "../lib/dom.js";
import { coordsOf, pointAt } from "../lib/notation.js";
import { addCoordinates } from "./coordinates.js";
import { pointsInside, svgPoints } from "./geometry.js";
import { drawGrid, paperBounds } from "./grid.js";
import { drawMark } from "./shapes.js";
import { Viewport } from "./viewport.js";

/** @import { Layer } from "./layers.js" */
/** @import { Mark } from "./shapes.js" */

/** How much of the board around a new move is brought into view with it. */
const FIGHT_RADIUS_SQUARES = 3.5;

let boardCount = 0;

/** @type {WeakMap<Element, Board>} by their elements, which get `board-built` when one is added */
export const boards = new WeakMap();

/** Draws a board's dots, realms and marks as SVG. It knows no rules and no network. */
export class Board {
  /** @type {Point | undefined} */
  lastMove;

  #id = `board${++boardCount}`;
  #realms = svg("g", {});
  #underlay = svg("g", {});
  #outlines = svg("g", {});
  #dotsGroup = svg("g", {});
  #lastMark = svg("g", {});
  #isNumbered = false;
  #marks = svg("g", {});
  /** @type {Map<Point, {colour: Colour, element: SVGElement}>} */
  #dots = new Map();
  /** @type {Set<Point>} */
  #dead = new Set();
  /** @type {{layer: Layer, elements: SVGElement[], newlyDead: Point[]}[]} */
  #drawn = [];

  /**
   * @param {Element} element an empty svg, whose parent sets its size
   * @param {{width: number, height: number}} size
   */
  constructor(element, { width, height }) {
    this.element = /** @type {SVGSVGElement} */ (element);
    this.width = width;
    this.height = height;
    const bounds = paperBounds(width, height);
    this.aspect = bounds.width / bounds.height;
    element.append(...drawGrid(width, height, this.#id));
    element.append(this.#realms, this.#underlay, this.#outlines, this.#dotsGroup);
    element.append(this.#lastMark, this.#marks);
    this.viewport = new Viewport(this.element, bounds, addCoordinates(element, width, height));
    boards.set(element, this);
    element.dispatchEvent(new Event("board-built", { bubbles: true }));
  }

  /**
   * Draws a position. Only the layers that differ from the last call are redrawn, so a late move
   * costs what an early one did.
   * @param {Layer[]} layers
   */
  show(layers) {
    let unchanged = 0;
    while (unchanged < layers.length && this.#drawn[unchanged]?.layer === layers[unchanged])
      unchanged++;
    if (unchanged === layers.length && unchanged === this.#drawn.length) return;
    const isNextTurn = unchanged === this.#drawn.length && unchanged === layers.length - 1;
    while (this.#drawn.length > unchanged) this.#eraseTopLayer();
    for (const layer of layers.slice(unchanged)) this.#drawLayer(layer, isNextTurn);
    this.lastMove = layers.at(-1)?.move;
    if (!this.lastMove) return this.#lastMark.replaceChildren();
    this.#lastMark.replaceChildren(drawMark({ point: this.lastMove, style: "last" }));
    this.viewport.reveal(coordsOf(this.lastMove), FIGHT_RADIUS_SQUARES);
  }

  /**
   * Turns the numbers on the dots on or off, from the next `show`.
   * @param {boolean} isOn
   */
  setMoveNumbers(isOn) {
    if (isOn === this.#isNumbered) return;
    this.#isNumbered = isOn;
    while (this.#drawn.length) this.#eraseTopLayer();
  }

  /**
   * Replaces the marks that are drawn over the position.
   * @param {Mark[]} marks
   */
  setMarks(marks) {
    this.#outlines.replaceChildren(...marks.filter((mark) => !("point" in mark)).map(drawMark));
    this.#marks.replaceChildren(...marks.filter((mark) => "point" in mark).map(drawMark));
  }

  /**
   * Replaces what is drawn between the realms and the dots.
   * @param {SVGElement[]} shapes
   */
  setUnderlay(shapes) {
    this.#underlay.replaceChildren(...shapes);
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
   * Returns the point nearest to a screen position, or null if that is off the board.
   * @param {{clientX: number, clientY: number}} position
   */
  pointUnder(position) {
    const exact = this.viewport.toBoardCoords(position);
    return this.pointAt(Math.round(exact.x), Math.round(exact.y));
  }

  /**
   * Returns the point in a column and a row, or null if that is off the board.
   * @param {number} x
   * @param {number} y
   */
  pointAt(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? pointAt(x, y) : null;
  }

  /**
   * @param {Layer} layer
   * @param {boolean} isAnimated
   */
  #drawLayer(layer, isAnimated) {
    const number = layer.move && layer.number ? `${layer.number}` : "";
    const text = layer.isVariation ? number || "+" : this.#isNumbered ? number : "";
    const variation = layer.isVariation ? " unplayed" : "";
    const dots = layer.dots.map(({ point, colour }) => {
      const element = drawMark({ point, style: `dot ${colour}${variation}`, text });
      this.#dots.set(point, { colour, element });
      return element;
    });
    const realms = layer.realms.flatMap(({ owner, ring }) => {
      const [points, fill] = [svgPoints(ring), `url(#${this.#id}-${owner})`];
      const style = `${owner}${isAnimated ? " fresh" : ""}`;
      return [
        // It hides the realms that this one has swallowed.
        svg("polygon", { class: `backing ${style}`, points }),
        svg("polygon", { class: `realm ${style}`, points, fill, pathLength: 1 }),
      ];
    });
    const inside = layer.realms.flatMap(({ ring }) => pointsInside(ring));
    const newlyDead = inside.filter((point) => !this.#dead.has(point));
    for (const point of newlyDead) this.#setDead(point, true, isAnimated);
    this.#dotsGroup.append(...dots);
    this.#realms.append(...realms);
    this.#drawn.push({ layer, elements: [...dots, ...realms], newlyDead });
  }

  #eraseTopLayer() {
    const top = this.#drawn.pop();
    if (!top) return;
    for (const point of top.newlyDead) this.#setDead(point, false);
    for (const { point } of top.layer.dots) this.#dots.delete(point);
    for (const element of top.elements) element.remove();
  }

  /**
   * @param {Point} point
   * @param {boolean} isDead
   * @param {boolean} [isAnimated]
   */
  #setDead(point, isDead, isAnimated = false) {
    if (isDead) this.#dead.add(point);
    else this.#dead.delete(point);
    const classes = this.#dots.get(point)?.element.classList;
    classes?.toggle("dead", isDead);
    classes?.toggle("fresh", isAnimated);
  }
}
