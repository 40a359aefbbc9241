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

  #moveTarget;
  #board;
  #plan;
  /** @type {unknown} */
  #planPositionKey;

  /**
   * @param {MoveTarget} moveTarget
   * @param {Board} board
   */
  constructor(moveTarget, board) {
    this.#moveTarget = moveTarget;
    this.#board = board;
    this.#plan = new MovePlan(board, "blue");
  }

  /**
   * The realms chosen for the next move. They survive a refusal, so that the move can be corrected,
   * and are cleared when the position changes.
   */
  get plan() {
    if (this.#moveTarget.colourToPlay && this.#planPositionKey !== this.#moveTarget.positionKey) {
      this.cancel();
    }
    this.#plan.hints = this.#moveTarget.hints ?? this.#plan.hints;
    return this.#plan;
  }

  /** The dot that waits for Confirm. */
  get previewed() {
    return this.#moveTarget.colourToPlay && this.plan.path.length === 0 ? this.#previewed : null;
  }

  clearPreview() {
    this.#previewed = null;
  }

  cancel() {
    this.#previewed = null;
    this.#plan = new MovePlan(this.#board, this.#moveTarget.colourToPlay ?? "blue");
    this.#planPositionKey = this.#moveTarget.colourToPlay
      ? this.#moveTarget.positionKey
      : undefined;
  }

  /**
   * @param {Point} point
   * @param {boolean} [onlyPreview]
   */
  pick(point, onlyPreview = false) {
    const [moveTarget, plan] = [this.#moveTarget, this.plan];
    if (!moveTarget.colourToPlay) {
      const { pendingMove } = moveTarget;
      if (pendingMove?.move.startsWith(point) === false)
        showToast(gettext("Waiting for the server…"));
      return moveTarget.onPickWithoutMove?.(point);
    }
    const { play, error = "" } = this.#resolvePick(point);
    moveTarget.refusal = error;
    // A drawn ring that runs through a free point leaves the dot no other place.
    if (onlyPreview) this.#previewed = plan.dot ?? play ?? this.#previewed;
    if (!play || onlyPreview) return;
    this.#previewed = null;
    const move = [play, ...plan.rings].join(".");
    moveTarget.play({ move, enclose: plan.targets, enclose_all: preferences.closesEverything });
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

  confirm() {
    if (this.previewed) this.pick(this.previewed);
  }

  /** @returns {Mark[]} */
  marks() {
    const { colourToPlay } = this.#moveTarget;
    if (!colourToPlay) return this.#pendingMarks();
    const { plan, previewed, hovered } = this;
    const point = previewed ?? (hovered && this.#board.isFree(hovered) ? hovered : null);
    return [
      ...this.#pendingMarks(),
      ...(preferences.closesEverything ? plan.allRingMarks(plan.dot ?? point) : []),
      ...plan.marks(point),
      ...(point && !plan.dot ? [{ point, style: `dot ${colourToPlay} ghost` }] : []),
      ...(previewed ? [{ point: previewed, style: `previewed ${colourToPlay}` }] : []),
    ];
  }

  /** @returns {Mark[]} */
  #pendingMarks() {
    const { pendingMove, queuedMoves = [] } = this.#moveTarget;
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
    if (this.#moveTarget.variant === "territory") return this.plan.pick(point);
    if (this.#board.isFree(point)) return { play: point };
    if (this.#board.dotAt(point)) return { error: gettext("That point already has a dot.") };
    return { error: gettext("That point is inside a realm.") };
  }
}
