import { find, findAll, onClick } from "../lib/dom.js";
import { hold } from "../lib/stray-presses.js";
import { confirmationPrompt } from "./confirmations.js";
import { msUntilClaim } from "./status.js";

/** @import { MoveInput } from "../play/move-input.js" */
/** @import { Intent } from "./confirmations.js" */
/** @import { LiveGame } from "./live-game.js" */

/** Handles a player's buttons, such as Resign and STOP. The important ones ask to confirm. */
export class Actions {
  #game;
  #moveInput;
  /** @type {Intent | null} */
  #intent = null;
  /** @type {number | null} the position whose preview was last asked for */
  #previewedPosition = null;
  /** @type {unknown} the last move that was made before the question was raised */
  #earlierChoice = null;

  /**
   * @param {LiveGame} game
   * @param {MoveInput} moveInput
   * @param {() => void} onChange
   */
  constructor(game, moveInput, onChange) {
    this.#game = game;
    this.#moveInput = moveInput;
    onClick("[data-action]", (button) => {
      const { action = "" } = button.dataset;
      if (this.#availability()[action] === false) return;
      if (game.checkConnection()) this.#run(action);
      onChange();
      // A prompt above the screen's edge comes to just below the button, and not under the finger.
      const { top } = find("#prompt").getBoundingClientRect();
      if (this.#intent && top < 0) scrollBy(0, top - button.getBoundingClientRect().bottom);
    });
    onClick("#more", (button) => {
      button.ariaExpanded = `${!find("#rare-actions").toggleAttribute("hidden")}`;
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#dismiss();
      onChange();
    });
  }

  /** Returns the confirmation that is open, if any. Making a move dismisses it. */
  currentPrompt() {
    const game = this.#game;
    const hasMoved = game.pendingMove && game.lastChoice !== this.#earlierChoice;
    const isObsolete = game.end || this.#availability()[this.#intent ?? ""] === false;
    if (isObsolete || hasMoved || this.#moveInput.previewed) this.#dismiss();
    const intent = this.#intent;
    // Asked again whenever a move comes, so that the figures shown are never out of date.
    if (
      (intent === "count" || intent === "stop") &&
      this.#previewedPosition !== game.summary.position
    ) {
      this.#previewedPosition = game.summary.position;
      game.send({ type: "preview", kind: intent });
    }
    return intent && confirmationPrompt(intent, game, () => this.#dismiss());
  }

  draw() {
    const availability = this.#availability();
    find("#actions").hidden = Boolean(this.#game.end);
    for (const button of findAll("[data-action]")) {
      const isUnavailable = availability[button.dataset.action ?? ""] === false;
      // Only the last buttons may come and go, or the others would move.
      if (button.matches(".transient")) {
        if (button.hidden && !isUnavailable && document.readyState === "complete") hold(button);
        button.hidden = isUnavailable;
      } else if (button.matches(".stop")) button.classList.toggle("used", isUnavailable);
      else if (button.classList.contains("off") !== isUnavailable) {
        // Not `disabled`, which would drop the keyboard's focus.
        button.setAttribute("aria-disabled", `${button.classList.toggle("off", isUnavailable)}`);
      }
    }
  }

  /** @param {string} action */
  #run(action) {
    const game = this.#game;
    if (action === "abort" || action === "claim" || action === "give-time") {
      return game.send({ type: action });
    }
    this.#intent = /** @type {Intent} */ (action);
    this.#earlierChoice = game.lastChoice;
    this.#moveInput.clearPreview();
    game.viewedTurn = null;
  }

  /**
   * Maps each action that is not always available to whether it is available now.
   * @returns {Record<string, boolean>}
   */
  #availability() {
    const { summary, stopped, table } = this.#game;
    return {
      stop: stopped[0] !== table.you,
      abort: summary.moves < 2 && !stopped.length,
      takeback: !stopped.length && summary.moves > Number(summary.turn === table.you),
      "give-time": !stopped.length,
      claim: msUntilClaim(this.#game) <= 0,
    };
  }

  #dismiss() {
    this.#intent = this.#previewedPosition = null;
  }
}
