import { find, findAll, onClick } from "../lib/dom.js";
import { confirmation } from "./prompts.js";
import { timeUntilClaim } from "./status.js";

/** @import { LiveGame } from "./live-game.js" */
/** @import { Intent } from "./prompts.js" */

/** A player's buttons. Those that matter first ask a question, and wait for its answer. */
export class Actions {
  #game;
  /** @type {Intent | null} */
  #intent = null;
  /** @type {number | null} the position whose preview was last asked for */
  #previewed = null;

  /**
   * @param {LiveGame} game
   * @param {() => void} changed
   */
  constructor(game, changed) {
    this.#game = game;
    onClick("[data-action]", ({ dataset }) => {
      const { action } = dataset;
      if (action === "abort" || action === "claim" || action === "give-time") {
        return game.send({ type: action });
      }
      this.#intent = /** @type {Intent} */ (action);
      game.lookingAt = null;
      changed();
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#dismiss();
      changed();
    });
  }

  /** The question that is being asked, if any. */
  question() {
    const game = this.#game;
    if (game.end || game.pendingMove) this.#dismiss();
    const intent = this.#intent;
    // Asked again whenever a move comes, so that the figures shown are never out of date.
    if ((intent === "count" || intent === "stop") && this.#previewed !== game.summary.position) {
      this.#previewed = game.summary.position;
      game.send({ type: "preview", kind: intent });
    }
    return intent && confirmation(intent, game, () => this.#dismiss());
  }

  draw() {
    const { summary, stopped, table, end } = this.#game;
    const canAbort = summary.moves < 2 && !stopped.length;
    /** @type {Record<string, boolean>} */
    const isOffered = {
      stop: stopped[0] !== table.you,
      abort: canAbort,
      takeback: !stopped.length && summary.moves > Number(summary.turn === table.you),
      "give-time": !stopped.length,
      claim: timeUntilClaim(this.#game) <= 0,
    };
    find("#actions").hidden = Boolean(end);
    for (const button of findAll("[data-action]")) {
      button.hidden = isOffered[button.dataset.action ?? ""] === false;
    }
  }

  #dismiss() {
    this.#intent = this.#previewed = null;
  }
}
