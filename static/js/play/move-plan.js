import { areNeighbours } from "../board/geometry.js";
import { pointsIn } from "../lib/notation.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/shapes.js" */

/**
 * The result of picking a point: a dot to play, an error, or neither if only the plan changed.
 * @typedef {{play?: Point, error?: string}} PickResult
 */

/** The realms that a player has chosen for their next move on territory rules. */
export class MovePlan {
  /** @type {Point[]} enemy dots, each to get its minimal ring */
  targets = [];
  /** @type {string[]} rings drawn dot by dot */
  rings = [];
  /** @type {Point[]} the ring that is being drawn */
  path = [];
  /** @type {Hints | null} while null, any target is accepted for the server to judge */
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
   * @returns {PickResult}
   */
  pick(point) {
    if (this.path.length) return this.#extendPath(point);
    if (this.#board.isFree(point)) return this.#placeDot(point);
    const owner = this.#board.liveDotAt(point);
    if (!owner) return { error: gettext("That point is inside a realm.") };
    if (owner !== this.#colour) return this.#toggleTarget(point);
    this.path = [point];
    return {};
  }

  /**
   * @param {Point | null} hovered
   * @param {boolean} closesEverything whether the move closes every ring that it can
   * @returns {Mark[]}
   */
  marks(hovered, closesEverything) {
    const dot = this.dot ?? hovered;
    const closable = this.hints?.closable ?? [];
    const closableWithDot = (dot && this.hints?.completing[dot]) || [];
    const required = this.#requiredPoints();
    const onlyDot = required.length === 1 ? required[0] : null;
    const chosen = this.targets.flatMap(
      (target) => this.#captureOf(target, dot) ?? this.#captureOf(target, onlyDot) ?? [],
    );
    const captures = closesEverything ? [...closable, ...closableWithDot, ...chosen] : chosen;
    const rings = new Set([...this.rings, ...captures.map(({ ring }) => ring)]);
    return [
      ...[...rings].map((ring) => ({ ring, style: `ring ${this.#colour}` })),
      ...(this.path.length ? [{ path: this.path.join(""), style: `path ${this.#colour}` }] : []),
      ...pointMarks(closable.flatMap(dotsOf), "closable"),
      ...pointMarks(closableWithDot.flatMap(dotsOf), "soon-closable"),
      ...pointMarks(this.targets, "chosen"),
      ...pointMarks(this.path.slice(0, 1), "start"),
      ...pointMarks(this.dot ? [] : required, "completing"),
      ...pointMarks(this.dot ? [this.dot] : [], `dot ${this.#colour} ghost`),
    ];
  }

  /**
   * Returns the rings that this plan would close with `dot`, to show until the server answers.
   * @param {Point} dot
   */
  ringsWith(dot) {
    return [
      ...this.rings,
      ...this.targets.flatMap((target) => this.#captureOf(target, dot)?.ring ?? []),
    ];
  }

  /**
   * @param {Point} point
   * @returns {PickResult}
   */
  #placeDot(point) {
    if (this.dot && point !== this.dot) {
      return { error: gettext("Your ring runs through another free point. Your dot goes there.") };
    }
    if (!this.#closesAllTargets(point)) {
      return { error: gettext("A dot there would not close all that you have chosen.") };
    }
    return { play: point };
  }

  /**
   * @param {Point} target
   * @returns {PickResult}
   */
  #toggleTarget(target) {
    const others = this.targets.filter((other) => other !== target);
    const isNew = others.length === this.targets.length;
    if (isNew && this.hints && !this.#captureOf(target) && !this.#pointsClosing(target).length) {
      return { error: gettext("That dot cannot be surrounded with this move.") };
    }
    this.targets = isNew ? [...others, target] : others;
    return {};
  }

  /**
   * @param {Point} point
   * @returns {PickResult}
   */
  #extendPath(point) {
    const index = this.path.indexOf(point);
    const isNext = areNeighbours(point, this.path.at(-1) ?? point);
    if (index === 0 && isNext && this.path.length >= 4) {
      this.rings.push([...this.path.splice(0), point].join(""));
    } else if (index >= 0) {
      // Clicking an earlier dot goes back to it, and clicking the last one takes it off.
      this.path.length = Math.min(index + 1, this.path.length - 1);
    } else if (!isNext) {
      return { error: gettext("Each dot of a ring must be next to the one before it.") };
    } else if (this.#board.isFree(point) && (this.dot ?? point) !== point) {
      return { error: gettext("Your rings may run through only one free point.") };
    } else if (this.#board.isFree(point) || this.#board.liveDotAt(point) === this.#colour) {
      this.path.push(point);
    } else {
      return { error: gettext("A ring may use only your own live dots.") };
    }
    return {};
  }

  /** @param {Point} dot */
  #closesAllTargets(dot) {
    return !this.hints || this.targets.every((target) => this.#captureOf(target, dot));
  }

  /** Returns the points on which the dot must go, if a target cannot be closed without it. */
  #requiredPoints() {
    const open = this.targets.find((target) => !this.#captureOf(target));
    return open ? this.#pointsClosing(open).filter((point) => this.#closesAllTargets(point)) : [];
  }

  /** @param {Point} target */
  #pointsClosing(target) {
    const completing = Object.entries(this.hints?.completing ?? {});
    return completing
      .filter(([, captures]) => findCapture(captures, target))
      .map(([point]) => point);
  }

  /**
   * @param {Point} target
   * @param {Point | null} [dot]
   */
  #captureOf(target, dot) {
    const withDot = (dot && this.hints?.completing[dot]) || [];
    return findCapture(withDot, target) ?? findCapture(this.hints?.closable ?? [], target);
  }
}

/** @param {Capture} capture */
function dotsOf(capture) {
  return pointsIn(capture.dots);
}

/**
 * @param {Capture[]} captures
 * @param {Point} target
 */
function findCapture(captures, target) {
  return captures.find((capture) => dotsOf(capture).includes(target));
}

/**
 * @param {Point[]} points
 * @param {string} style
 * @returns {Mark[]}
 */
function pointMarks(points, style) {
  return points.map((point) => ({ point, style }));
}
