import { find, findAll, onClick } from "../lib/dom.js";
import { SETTLE_MS } from "../lib/input-guard.js";
import { confirmation } from "./confirmations.js";
import { timeUntilClaim } from "./status.js";

/** @import { Mover } from "../play/mover.js" */
/** @import { Intent } from "./confirmations.js" */
/** @import { LiveGame } from "./live-game.js" */

/** A player's buttons. Those that matter first ask a question, and wait for its answer. */
export class Actions {
  #game;
  #mover;
  /** @type {Intent | null} */
  #intent = null;
  /** @type {number | null} the position whose preview was last asked for */
  #previewed = null;
  /** @type {unknown} the move that was already waiting when the question was raised */
  #earlierMove = null;
  #gaveTimeAt = -Infinity;

  /**
   * @param {LiveGame} game
   * @param {Mover} mover
   * @param {() => void} changed
   */
  constructor(game, mover, changed) {
    this.#game = game;
    this.#mover = mover;
    onClick("[data-action]", (button, { timeStamp }) => {
      const { action = "" } = button.dataset;
      if (this.#availability(timeStamp)[action] === false) return;
      if (game.checkConnection()) this.#take(action);
      changed();
      if (this.#intent) revealQuestion(button);
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#dismiss();
      changed();
    });
  }

  /** The question that is being asked, if any. Playing on is an answer to it. */
  question() {
    const game = this.#game;
    const hasMoved = game.pendingMove && game.pendingMove !== this.#earlierMove;
    const isMoot = game.end || this.#availability()[this.#intent ?? ""] === false;
    if (isMoot || hasMoved || this.#mover.previewed) this.#dismiss();
    const intent = this.#intent;
    // Asked again whenever a move comes, so that the figures shown are never out of date.
    if ((intent === "count" || intent === "stop") && this.#previewed !== game.summary.position) {
      this.#previewed = game.summary.position;
      game.send({ type: "preview", kind: intent });
    }
    return intent && confirmation(intent, game, () => this.#dismiss());
  }

  draw() {
    const availability = this.#availability();
    find("#actions").hidden = Boolean(this.#game.end);
    for (const button of findAll("[data-action]")) {
      const isOff = availability[button.dataset.action ?? ""] === false;
      // Only the last buttons may come and go, or the others would move.
      if (button.matches(".transient")) button.toggleAttribute("hidden", isOff);
      else if (button.matches(".stop")) button.classList.toggle("used", isOff);
      else if (button.classList.contains("off") !== isOff) {
        // Not `disabled`, which would drop the keyboard's focus.
        button.setAttribute("aria-disabled", `${button.classList.toggle("off", isOff)}`);
      }
    }
  }

  /** @param {string} action */
  #take(action) {
    const game = this.#game;
    if (action === "give-time") this.#gaveTimeAt = performance.now();
    if (action === "abort" || action === "claim" || action === "give-time") {
      return game.send({ type: action });
    }
    this.#intent = /** @type {Intent} */ (action);
    this.#earlierMove = game.pendingMove;
    this.#mover.dropPreview();
    game.lookingAt = null;
  }

  /** @returns {Record<string, boolean>} by action, for those that are not always available */
  #availability(now = performance.now()) {
    const { summary, stopped, table, waiting, isTroubled } = this.#game;
    // One gift at a time. Without a connection the button stays, to say why it cannot be used.
    const isGiving =
      now - this.#gaveTimeAt < SETTLE_MS ||
      (!isTroubled && waiting.some(({ type }) => type === "give-time"));
    return {
      stop: stopped[0] !== table.you,
      abort: summary.moves < 2 && !stopped.length,
      takeback: !stopped.length && summary.moves > Number(summary.turn === table.you),
      "give-time": !stopped.length && !isGiving,
      claim: timeUntilClaim(this.#game) <= 0,
    };
  }

  #dismiss() {
    this.#intent = this.#previewed = null;
  }
}

/**
 * A question that has opened above the screen's edge is brought to below the finger, not under it.
 * @param {HTMLElement} button that raised it
 */
function revealQuestion(button) {
  const { top } = find("#prompt").getBoundingClientRect();
  if (top < 0) scrollBy(0, top - button.getBoundingClientRect().bottom);
}
