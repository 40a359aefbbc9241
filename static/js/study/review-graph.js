import { find, html, setText } from "../lib/dom.js";
import { formatFavourite, formatLeader } from "./estimates.js";
import { Graph } from "./graph.js";

/** @import { StudyState } from "./state.js" */

/**
 * Plots the expected lead and the win chance along the game, and flags its mistakes.
 * @param {StudyState} state
 * @param {ReviewFindings} findings
 */
export function bindReviewGraph(state, { estimates, mistakes }) {
  const graph = new Graph(find("#review-graph"), (node) => state.selectForMove(node));

  /**
   * A step that is no turn has no estimate of its own, and gets the one before it.
   * @param {number} index in the game's line
   */
  const estimateAt = (index) => estimates.findLast(({ step }) => step <= index) ?? estimates[0];

  /** @param {Mistake} mistake */
  function flagOf({ move, colour }) {
    const node = state.gameTurn(move);
    if (!node) return [];
    const flag = html("b", { className: `mistake ${colour}` }, "?");
    flag.style.left = `${(100 * graph.line.indexOf(node)) / (graph.line.length - 1)}%`;
    return flag;
  }

  function rebuild() {
    graph.line = state.gameLine;
    const leads = graph.line.map((_, index) => estimateAt(index)?.lead ?? 0);
    const chances = graph.line.map((_, index) => 2 * (estimateAt(index)?.win_chance ?? 0.5) - 1);
    graph.plotUnbounded(".expected-lead", leads);
    graph.plot(".win-chance", chances);
    find(".flags", graph.root).replaceChildren(...mistakes.flatMap(flagOf));
  }

  state.watch(() => {
    if (graph.line !== state.gameLine) rebuild();
    // The cursor is where the shown line leaves the game. Off the game there are no figures.
    const index = state.path.findLastIndex((node, depth) => graph.line[depth] === node);
    const shown = index === state.path.length - 1 ? estimateAt(index) : undefined;
    setText(find(".expected-lead b", graph.root), shown ? formatLeader(shown.lead) : "");
    setText(find(".win-chance b", graph.root), shown ? formatFavourite(shown.win_chance) : "");
    graph.moveCursor(index);
  });
}
