import { find, html, onClick, setContent, showOrHideText } from "../lib/dom.js";
import { formatPoint } from "../lib/format.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { opponentOf } from "../lib/notation.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */
/** @import { Variation } from "./variation.js" */

/** Lists a correspondence player's conditional moves, and adds and removes lines of them. */
export class ConditionalMoves {
  #game;
  #variation;
  #lines;
  /** The position that `#lines` are for. */
  #position;
  /** @type {Promise<unknown>} requests go one at a time, so that the last answer is the newest */
  #requests = Promise.resolve();

  /**
   * @param {LiveGame} game
   * @param {Variation} variation
   * @param {string[][]} lines
   */
  constructor(game, variation, lines) {
    this.#game = game;
    this.#variation = variation;
    this.#lines = lines;
    this.#position = game.summary.position;
    find("#lines").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.#send({ remove: target.value.split(" ") });
    });
    onClick("#try-lines", () => {
      variation.open();
      game.onChange();
      find(".board-frame").scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * Returns the button that saves the variation, if it is a line that can be saved.
   * @returns {Prompt["choices"]}
   */
  choices() {
    const { summary, table, stopped, end } = this.#game;
    const add = this.#variation.movesAhead;
    const canPlan = !end && !stopped.length && summary.turn !== table.you;
    if (!canPlan || !add.length || add.length % 2) return [];
    const save = async () => {
      if (await this.#send({ add, position: summary.position })) this.#variation.close();
      else this.#variation.moveTarget.refusal = find("#lines-error").textContent ?? "";
      this.#game.onChange();
    };
    return [{ label: gettext("Save the line"), action: save }];
  }

  draw() {
    const { summary, end } = this.#game;
    if (summary.position !== this.#position) {
      // The server may have played from them, and kept the rest.
      if (this.#lines.length) this.#send({});
      [this.#position, this.#lines] = [summary.position, []];
    }
    find("#planning").hidden = Boolean(end);
    const rows = this.#lines.map((line) => this.#row(line));
    setContent(find("#lines"), rows);
  }

  /** @param {string[]} line */
  #row(line) {
    const mine = this.#game.table.you ?? "blue";
    const moves = line.map((text, index) => {
      const className = `side ${index % 2 ? mine : opponentOf(mine)}`;
      const label = `${formatPoint(text.slice(0, 2))}${text.includes(".") ? "×" : ""}`;
      return html("span", { className }, label);
    });
    const remove = html("button", { className: "plain", value: line.join(" ") }, gettext("Remove"));
    return html("li", {}, html("span", { className: "moves cluster" }, ...moves), remove);
  }

  /**
   * Resolves to whether the server took the change.
   * @param {object} change
   */
  #send(change) {
    const request = this.#requests.then(async () => {
      let refusal = "";
      try {
        this.#lines = (await postForJson(`${location.pathname}lines/`, change)).lines;
      } catch (error) {
        refusal = refusalMessage(error);
      }
      showOrHideText(find("#lines-error"), refusal);
      this.draw();
      return !refusal;
    });
    this.#requests = request;
    return request;
  }
}
