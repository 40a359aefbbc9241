import { coordsOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { showToast } from "../lib/toast.js";
import { MovePlan } from "./move-plan.js";

/** @import { Board } from "../board/board.js" */
/** @import { Mark } from "../board/shapes.js" */

/**
 * Receives the moves that are made on a board: a live game, or a study.
 * @typedef {object} MoveTarget
 * @property {Variant} variant
 * @property {unknown} positionKey changes whenever the position does
 * @property {Colour | null} colourToPlay null while no move can be made here
 * @property {Hints | null} hints
 * @property {(MoveChoice & {colour: Colour}) | null} pendingMove sent, and not yet answered
 * @property {MoveChoice[]} [queuedMoves] more by the same side, to be sent after it
 * @property {string} refusal
 * @property {boolean} [confirmsEveryMove] whatever the player prefers
 * @property {(choice: MoveChoice) => void} play
 * @property {(point: Point) => void} [onPickWithoutMove] takes a point that is picked while no move
 *   can be made
 */

/** Turns the points that are picked on a board into moves. */
export class MoveInput {
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point | null} */
  #previewed = null;

  #board;
  #plan;
  /** @type {unknown} */
  #planPositionKey;

  /**
   * @param {MoveTarget} target may be replaced between moves
   * @param {Board} board
   */
  constructor(target, board) {
    this.target = target;
    this.#board = board;
    this.#plan = new MovePlan(board, "blue");
  }

  /**
   * The realms chosen for the next move. They survive a refusal, so that the move can be corrected,
   * and are cleared when the position changes.
   */
  get plan() {
    if (this.target.colourToPlay && this.#planPositionKey !== this.target.positionKey) {
      this.cancel();
    }
    this.#plan.hints = this.target.hints ?? this.#plan.hints;
    return this.#plan;
  }

  /** The dot that waits for Confirm. */
  get previewed() {
    return this.target.colourToPlay && this.plan.path.length === 0 ? this.#previewed : null;
  }

  clearPreview() {
    this.#previewed = null;
  }

  cancel() {
    this.#previewed = null;
    this.#plan = new MovePlan(this.#board, this.target.colourToPlay ?? "blue");
    this.#planPositionKey = this.target.colourToPlay ? this.target.positionKey : undefined;
  }

  /**
   * @param {Point} point
   * @param {boolean} [onlyPreview]
   */
  pick(point, onlyPreview = false) {
    const { target, plan } = this;
    if (!target.colourToPlay) {
      const { pendingMove } = target;
      if (pendingMove?.move.startsWith(point) === false)
        showToast(gettext("Waiting for the server…"));
      return target.onPickWithoutMove?.(point);
    }
    const { play, error = "" } = this.#resolvePick(point);
    target.refusal = error;
    // A drawn ring that runs through a free point leaves the dot no other place.
    if (onlyPreview) this.#previewed = plan.dot ?? play ?? this.#previewed;
    if (!play || onlyPreview) return;
    this.#previewed = null;
    const move = [play, ...plan.rings].join(".");
    target.play({ move, enclose: plan.targets, enclose_all: preferences.closesEverything });
  }

  /**
   * Moves the previewed dot to the next free point in a direction, if there is one.
   * @param {number} right
   * @param {number} down
   */
  nudge(right, down) {
    let point = this.previewed;
    while (point && (point === this.previewed || !this.#board.isFree(point))) {
      const { x, y } = coordsOf(point);
      point = this.#board.pointAt(x + right, y + down);
    }
    if (!point) return;
    this.pick(point, true);
    this.#board.viewport.reveal(coordsOf(point));
  }

  /** @returns {Mark[]} */
  marks() {
    const { colourToPlay } = this.target;
    if (!colourToPlay) return this.#pendingMarks();
    const { plan, previewed, hovered } = this;
    const point = previewed ?? (hovered && this.#board.isFree(hovered) ? hovered : null);
    return [
      ...this.#pendingMarks(),
      ...plan.marks(point, preferences.closesEverything),
      ...(point && !plan.dot ? [{ point, style: `dot ${colourToPlay} ghost` }] : []),
      ...(previewed ? [{ point: previewed, style: `previewed ${colourToPlay}` }] : []),
    ];
  }

  /** @returns {Mark[]} */
  #pendingMarks() {
    const { pendingMove, queuedMoves = [] } = this.target;
    if (!pendingMove) return [];
    const { colour } = pendingMove;
    return [pendingMove, ...queuedMoves].flatMap(({ move }) => {
      const point = move.slice(0, 2);
      const rings = this.plan.ringsWith(point).map((ring) => ({ ring, style: `ring ${colour}` }));
      return [...rings, { point, style: `dot ${colour} pending` }];
    });
  }

  /**
   * @param {Point} point
   * @returns {import("./move-plan.js").PickResult}
   */
  #resolvePick(point) {
    if (this.target.variant === "territory") return this.plan.pick(point);
    if (this.#board.isFree(point)) return { play: point };
    if (this.#board.dotAt(point)) return { error: gettext("That point already has a dot.") };
    return { error: gettext("That point is inside a realm.") };
  }
}
