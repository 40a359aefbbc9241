import { find, html, setText } from "../lib/dom.js";
import { formatFavourite, formatLeader } from "./estimates.js";
import { Graph } from "./graph.js";

/** @import { StudyState } from "./state.js" */

/** Plots the expected lead and the win chance along the game, and flags its mistakes. */
export class ReviewGraph extends Graph {
  #state;
  #findings;

  /**
   * @param {StudyState} state
   * @param {ReviewReport} findings
   */
  constructor(state, findings) {
    super(find("#review-graph"), (node) => state.selectForMove(node));
    this.#state = state;
    this.#findings = findings;
    state.watch(() => {
      if (this.line !== state.gameLine) this.#rebuild();
      this.#showCurrent();
    });
  }

  /**
   * A step that is no turn has no estimate of its own, and gets the one before it.
   * @param {number} index in the game's line
   */
  #estimateAt(index) {
    const { estimates } = this.#findings;
    return estimates.findLast(({ step }) => step <= index) ?? estimates[0];
  }

  #rebuild() {
    this.line = this.#state.gameLine;
    const estimates = this.line.map((_node, index) => this.#estimateAt(index));
    const leads = estimates.map((each) => each?.lead ?? 0);
    const chances = estimates.map((each) => 2 * (each?.win_chance ?? 0.5) - 1);
    this.plotUnbounded(".expected-lead", leads);
    this.plot(".win-chance", chances);
    const flags = this.#findings.mistakes.flatMap((mistake) => this.#flag(mistake) ?? []);
    find(".flags", this.root).replaceChildren(...flags);
  }

  /** Moves the cursor to where the shown line leaves the game. Off the game there are no figures. */
  #showCurrent() {
    const { path } = this.#state;
    const index = path.findLastIndex((node, depth) => this.line[depth] === node);
    const shown = index === path.length - 1 ? this.#estimateAt(index) : undefined;
    setText(find(".expected-lead b", this.root), shown ? formatLeader(shown.lead) : "");
    setText(find(".win-chance b", this.root), shown ? formatFavourite(shown.win_chance) : "");
    this.moveCursor(index);
  }

  /** @param {Mistake} mistake */
  #flag({ move, colour }) {
    const node = this.#state.gameTurn(move);
    if (!node) return null;
    const flag = html("b", { className: `mistake ${colour}` }, "?");
    flag.style.left = `${(100 * this.line.indexOf(node)) / (this.line.length - 1)}%`;
    return flag;
  }
}
