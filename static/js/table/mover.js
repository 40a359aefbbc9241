import { Plan } from "./plan.js";

/** @import { Board, Mark } from "../board/board.js" */
/** @import { LiveGame } from "./live-game.js" */

/** Turns one player's clicks on the board into moves. */
export class Mover {
  /** @type {Point | null} */
  hovered = null;

  #game;
  #board;
  #colour;
  #plan;
  #plannedFor = 0;

  /**
   * @param {LiveGame} game
   * @param {Board} board
   * @param {Colour} colour
   */
  constructor(game, board, colour) {
    this.#game = game;
    this.#board = board;
    this.#colour = colour;
    this.#plan = new Plan(board, colour);
  }

  /** A plan outlives a refusal, so that it can be put right, but not the position. */
  get plan() {
    if (this.#plannedFor !== this.#game.summary.position) this.cancel();
    this.#plan.hints = this.#game.hints ?? this.#plan.hints;
    return this.#plan;
  }

  cancel() {
    this.#plan = new Plan(this.#board, this.#colour);
    this.#plannedFor = this.#game.summary.position;
  }

  /** @param {Point} point */
  pick(point) {
    const game = this.#game;
    if (game.end || game.pendingMove) return;
    const { play, problem = "" } = this.#outcomeOf(point);
    game.refusal = problem;
    if (!play) return;
    const { rings, targets } = this.plan;
    const move = [play, ...rings].join(".");
    game.send({ type: "move", position: game.summary.position, move, enclose: targets });
  }

  /** @returns {Mark[]} */
  marks() {
    const [game, colour] = [this.#game, this.#colour];
    if (game.pendingMove) {
      const point = game.pendingMove.move.slice(0, 2);
      const rings = this.plan.ringsWith(point).map((ring) => ({ ring, style: `ring ${colour}` }));
      return [...rings, { point, style: `dot ${colour} pending` }];
    }
    if (!game.isMyMove) return [];
    const point = this.hovered && this.#board.isFree(this.hovered) ? this.hovered : null;
    const ghost = point && !this.plan.dot ? [{ point, style: `dot ${colour} ghost` }] : [];
    return [...this.plan.marks(point), ...ghost];
  }

  /**
   * @param {Point} point
   * @returns {import("./plan.js").Outcome}
   */
  #outcomeOf(point) {
    if (!this.#game.isMyMove) return {};
    if (this.#game.table.variant === "territory") return this.plan.pick(point);
    return this.#board.isFree(point) ? { play: point } : {};
  }
}
