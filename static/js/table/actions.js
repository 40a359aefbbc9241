import { find, findAll, onClick } from "../lib/dom.js";
import { SETTLE_MS } from "../lib/input-guard.js";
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
  /** @type {unknown} the move that was already waiting when the question was raised */
  #earlierMove = null;
  #gaveTimeAt = -Infinity;

  /**
   * @param {LiveGame} game
   * @param {MoveInput} moveInput
   * @param {() => void} onChange
   */
  constructor(game, moveInput, onChange) {
    this.#game = game;
    this.#moveInput = moveInput;
    onClick("[data-action]", (button, { timeStamp }) => {
      const { action = "" } = button.dataset;
      if (this.#availability(timeStamp)[action] === false) return;
      if (game.checkConnection()) this.#run(action);
      onChange();
      if (this.#intent) scrollToPrompt(button);
    });
    bindFold(find("#more"));
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#dismiss();
      onChange();
    });
  }

  /** Returns the confirmation that is open, if any. Making a move dismisses it. */
  currentPrompt() {
    const game = this.#game;
    const hasMoved = game.pendingMove && game.pendingMove !== this.#earlierMove;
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
      if (button.matches(".transient")) button.toggleAttribute("hidden", isUnavailable);
      else if (button.matches(".stop")) button.classList.toggle("used", isUnavailable);
      else if (button.classList.contains("off") !== isUnavailable) {
        // Not `disabled`, which would drop the keyboard's focus.
        button.setAttribute("aria-disabled", `${button.classList.toggle("off", isUnavailable)}`);
      }
    }
  }

  /** @param {string} action */
  #run(action) {
    const game = this.#game;
    if (action === "give-time") this.#gaveTimeAt = performance.now();
    if (action === "abort" || action === "claim" || action === "give-time") {
      return game.send({ type: action });
    }
    this.#intent = /** @type {Intent} */ (action);
    this.#earlierMove = game.pendingMove;
    this.#moveInput.clearPreview();
    game.viewedTurn = null;
  }

  /**
   * Maps each action that is not always available to whether it is available now.
   * @returns {Record<string, boolean>}
   */
  #availability(now = performance.now()) {
    const { summary, stopped, table, pendingCommands, isOffline } = this.#game;
    // One gift at a time. Without a connection the button stays, to say why it cannot be used.
    const isGiving =
      now - this.#gaveTimeAt < SETTLE_MS ||
      (!isOffline && pendingCommands.some(({ type }) => type === "give-time"));
    return {
      stop: stopped[0] !== table.you,
      abort: summary.moves < 2 && !stopped.length,
      takeback: !stopped.length && summary.moves > Number(summary.turn === table.you),
      "give-time": !stopped.length && !isGiving,
      claim: msUntilClaim(this.#game) <= 0,
    };
  }

  #dismiss() {
    this.#intent = this.#previewedPosition = null;
  }
}

/**
 * Scrolls a prompt that opened above the screen's edge to just below the pressed button, so that it
 * does not land under the finger.
 * @param {HTMLElement} button the button that opened the prompt
 */
function scrollToPrompt(button) {
  const { top } = find("#prompt").getBoundingClientRect();
  if (top < 0) scrollBy(0, top - button.getBoundingClientRect().bottom);
}

/**
 * Makes a button show and hide the rare actions. A double click counts as one.
 * @param {HTMLElement} button
 */
function bindFold(button) {
  let toggledAt = -Infinity;
  button.addEventListener("click", ({ timeStamp }) => {
    if (timeStamp - toggledAt < SETTLE_MS) return;
    toggledAt = timeStamp;
    button.setAttribute("aria-expanded", `${!find("#rare-actions").toggleAttribute("hidden")}`);
  });
}
