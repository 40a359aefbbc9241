import { areNeighbours } from "../board/geometry.js";
import { pointsIn } from "../lib/notation.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/shapes.js" */

/**
 * What a click comes to: a dot to play, a reason why not, or just a change to the plan.
 * @typedef {{play?: Point, problem?: string}} Outcome
 */

/** The realms that a player has chosen for their next move on territory rules (T2). */
export class Plan {
  /** @type {Point[]} enemy dots, each to get its minimal ring */
  targets = [];
  /** @type {string[]} rings drawn dot by dot */
  rings = [];
  /** @type {Point[]} the ring that is being drawn */
  path = [];
  /** @type {Hints | null} until they come, any target is left for the server to judge */
  hints = null;

  #board;
  #colour;

  /**
   * @param {Board} board
   * @param {Colour} colour
   */
  constructor(board, colour) {
    this.#board = board;
    this.#colour = colour;
  }

  get isEmpty() {
    return this.targets.length + this.rings.length + this.path.length === 0;
  }

  /** The free point that a drawn ring runs through, which must be the move's dot. */
  get dot() {
    const drawn = [...this.rings.flatMap(pointsIn), ...this.path];
    return drawn.find((point) => this.#board.isFree(point));
  }

  /**
   * @param {Point} point
   * @returns {Outcome}
   */
  pick(point) {
    if (this.path.length) return this.#draw(point);
    if (this.#board.isFree(point)) return this.#place(point);
    const owner = this.#board.liveDotAt(point);
    if (!owner) return { problem: gettext("That point is inside a realm.") };
    if (owner !== this.#colour) return this.#aim(point);
    this.path = [point];
    return {};
  }

  /**
   * The rings of all that is closable now, or would be with `dot`.
   * @param {Point | null} dot
   * @returns {Mark[]}
   */
  everyRing(dot) {
    const catches = [
      ...(this.hints?.closable ?? []),
      ...((dot && this.hints?.completing[dot]) || []),
    ];
    return catches.map(({ ring }) => ({ ring, style: `ring ${this.#colour}` }));
  }

  /**
   * @param {Point | null} hovered
   * @returns {Mark[]}
   */
  marks(hovered) {
    const dot = this.dot ?? hovered;
    const closable = this.hints?.closable ?? [];
    const soon = (dot && this.hints?.completing[dot]) || [];
    const chosen = this.targets.flatMap((target) => this.#likelyCatch(target, dot) ?? []);
    const rings = new Set([...this.rings, ...chosen.map(({ ring }) => ring)]);
    return [
      ...[...rings].map((ring) => ({ ring, style: `ring ${this.#colour}` })),
      ...(this.path.length ? [{ path: this.path.join(""), style: `path ${this.#colour}` }] : []),
      ...marked(closable.flatMap(dotsOf), "closable"),
      ...marked(soon.flatMap(dotsOf), "soon-closable"),
      ...marked(this.targets, "chosen"),
      ...marked(this.path.slice(0, 1), "start"),
      ...marked(this.dot ? [] : this.#pointsNeeded(), "completing"),
      ...marked(this.dot ? [this.dot] : [], `dot ${this.#colour} ghost`),
    ];
  }

  /**
   * The rings that this plan would close with a dot, for showing until the server answers.
   * @param {Point} dot
   */
  ringsWith(dot) {
    return [...this.rings, ...this.targets.flatMap((at) => this.#catchOf(at, dot)?.ring ?? [])];
  }

  /**
   * @param {Point} point
   * @returns {Outcome}
   */
  #place(point) {
    if (this.dot && point !== this.dot) {
      return {
        problem: gettext("Your ring runs through another free point. Your dot goes there."),
      };
    }
    if (!this.#suits(point)) {
      return { problem: gettext("A dot there would not close all that you have chosen.") };
    }
    return { play: point };
  }

  /**
   * @param {Point} target
   * @returns {Outcome}
   */
  #aim(target) {
    const others = this.targets.filter((other) => other !== target);
    const isNew = others.length === this.targets.length;
    if (isNew && this.hints && !this.#catchOf(target) && !this.#pointsClosing(target).length) {
      return { problem: gettext("That dot cannot be surrounded with this move.") };
    }
    this.targets = isNew ? [...others, target] : others;
    return {};
  }

  /**
   * @param {Point} point
   * @returns {Outcome}
   */
  #draw(point) {
    const index = this.path.indexOf(point);
    const isNext = areNeighbours(point, this.path.at(-1) ?? point);
    if (index === 0 && isNext && this.path.length >= 4) {
      this.rings.push([...this.path.splice(0), point].join(""));
    } else if (index >= 0) {
      // Clicking an earlier dot goes back to it, and clicking the last one takes it off.
      this.path.length = Math.min(index + 1, this.path.length - 1);
    } else if (!isNext) {
      return { problem: gettext("Each dot of a ring must be next to the one before it.") };
    } else if (this.#board.isFree(point) && (this.dot ?? point) !== point) {
      return { problem: gettext("Your rings may run through only one free point.") };
    } else if (this.#board.isFree(point) || this.#board.liveDotAt(point) === this.#colour) {
      this.path.push(point);
    } else {
      return { problem: gettext("A ring may use only your own live dots.") };
    }
    return {};
  }

  /** @param {Point} dot */
  #suits(dot) {
    return !this.hints || this.targets.every((target) => this.#catchOf(target, dot));
  }

  /** Where the dot must go, if some target cannot be closed without it. */
  #pointsNeeded() {
    const open = this.targets.find((target) => !this.#catchOf(target));
    return open ? this.#pointsClosing(open).filter((point) => this.#suits(point)) : [];
  }

  /** @param {Point} target */
  #pointsClosing(target) {
    const completing = Object.entries(this.hints?.completing ?? {});
    return completing.filter(([, catches]) => holding(catches, target)).map(([point]) => point);
  }

  /**
   * @param {Point} target
   * @param {Point | null} [dot]
   */
  #catchOf(target, dot) {
    const withDot = (dot && this.hints?.completing[dot]) || [];
    return holding(withDot, target) ?? holding(this.hints?.closable ?? [], target);
  }

  /**
   * @param {Point} target
   * @param {Point | null} dot
   */
  #likelyCatch(target, dot) {
    const [only, another] = this.#pointsNeeded();
    return this.#catchOf(target, dot) ?? (another ? undefined : this.#catchOf(target, only));
  }
}

/** @param {Catch} caught */
function dotsOf(caught) {
  return pointsIn(caught.dots);
}

/**
 * @param {Catch[]} catches
 * @param {Point} target
 */
function holding(catches, target) {
  return catches.find((caught) => dotsOf(caught).includes(target));
}

/**
 * @param {Point[]} points
 * @param {string} style
 * @returns {Mark[]}
 */
function marked(points, style) {
  return points.map((point) => ({ point, style }));
}
