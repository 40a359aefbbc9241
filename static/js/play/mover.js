import { preferences } from "../lib/preferences.js";
import { Plan } from "./plan.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/shapes.js" */

/**
 * Whatever takes the moves that are made on a board: a live game, or a study.
 * @typedef {object} Desk
 * @property {Variant} variant
 * @property {unknown} positionKey changes whenever the position does
 * @property {Colour | null} colourToPlay null while no move can be made here
 * @property {Hints | null} hints
 * @property {(Choice & {colour: Colour}) | null} pendingMove sent, and not yet answered
 * @property {string} refusal
 * @property {(choice: Choice) => void} play
 * @property {(point: Point) => void} [pickedWithoutMove] takes a point that is picked while no move
 *   can be made
 */

/** Turns the points that are picked on a board into moves. */
export class Mover {
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point | null} */
  #previewed = null;

  #desk;
  #board;
  #plan;
  /** @type {unknown} */
  #plannedFor;

  /**
   * @param {Desk} desk
   * @param {Board} board
   */
  constructor(desk, board) {
    this.#desk = desk;
    this.#board = board;
    this.#plan = new Plan(board, "blue");
  }

  /** A plan outlives a refusal, so that it can be put right, but not the position. */
  get plan() {
    if (this.#desk.colourToPlay && this.#plannedFor !== this.#desk.positionKey) this.cancel();
    this.#plan.hints = this.#desk.hints ?? this.#plan.hints;
    return this.#plan;
  }

  /** The dot that waits for Confirm. */
  get previewed() {
    return this.#desk.colourToPlay && this.plan.path.length === 0 ? this.#previewed : null;
  }

  dropPreview() {
    this.#previewed = null;
  }

  cancel() {
    this.#previewed = null;
    this.#plan = new Plan(this.#board, this.#desk.colourToPlay ?? "blue");
    this.#plannedFor = this.#desk.colourToPlay ? this.#desk.positionKey : undefined;
  }

  /**
   * @param {Point} point
   * @param {boolean} [onlyPreview]
   */
  pick(point, onlyPreview = false) {
    const [desk, plan] = [this.#desk, this.plan];
    if (!desk.colourToPlay) return desk.pickedWithoutMove?.(point);
    const { play, problem = "" } = this.#outcomeOf(point);
    desk.refusal = problem;
    // A drawn ring that runs through a free point leaves the dot no other place.
    if (onlyPreview) this.#previewed = plan.dot ?? play ?? this.#previewed;
    if (!play || onlyPreview) return;
    this.#previewed = null;
    const move = [play, ...plan.rings].join(".");
    desk.play({ move, enclose: plan.targets, enclose_all: preferences.closesEverything });
  }

  confirm() {
    if (this.previewed) this.pick(this.previewed);
  }

  /** @returns {Mark[]} */
  marks() {
    const { pendingMove, colourToPlay } = this.#desk;
    if (pendingMove) {
      const [point, colour] = [pendingMove.move.slice(0, 2), pendingMove.colour];
      const rings = this.plan.ringsWith(point).map((ring) => ({ ring, style: `ring ${colour}` }));
      return [...rings, { point, style: `dot ${colour} pending` }];
    }
    if (!colourToPlay) return [];
    const { plan, previewed, hovered } = this;
    const point = previewed ?? (hovered && this.#board.isFree(hovered) ? hovered : null);
    return [
      ...(preferences.closesEverything ? plan.everyRing(plan.dot ?? point) : []),
      ...plan.marks(point),
      ...(point && !plan.dot ? [{ point, style: `dot ${colourToPlay} ghost` }] : []),
      ...(previewed ? [{ point: previewed, style: `previewed ${colourToPlay}` }] : []),
    ];
  }

  /**
   * @param {Point} point
   * @returns {import("./plan.js").Outcome}
   */
  #outcomeOf(point) {
    if (this.#desk.variant === "territory") return this.plan.pick(point);
    if (this.#board.isFree(point)) return { play: point };
    const isDot = this.#board.dotAt(point);
    return {
      problem: isDot
        ? gettext("That point already has a dot.")
        : gettext("That point is inside a realm."),
    };
  }
}
