import { formatFavourite, formatLeader } from "./estimates.js";

/** @import { Graph } from "./graph.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * Plots the expected lead and the win chance along the game, and flags its mistakes.
 * @param {StudyState} state
 * @param {Graph} graph
 * @param {ReviewFindings} findings
 */
export function bindReviewGraph(state, graph, { estimates, mistakes }) {
  /** @type {TreeNode[]} */
  let line = [];

  /**
   * A step that is no turn has no estimate of its own, and gets the one before it.
   * @param {number} index in the game's line
   */
  function estimateAt(index) {
    const estimate = estimates.findLast(({ step }) => step <= index) ?? estimates[0];
    return estimate ?? { lead: 0, win_chance: 0.5 };
  }

  state.watch(() => {
    if (line === state.gameLine) return;
    line = state.gameLine;
    const flags = mistakes.flatMap(({ move, colour }) => {
      const node = state.gameTurn(move);
      return node ? [{ index: line.indexOf(node), colour }] : [];
    });
    const shared = {
      line,
      flags,
      select: (/** @type {TreeNode} */ node) => state.selectForMove(node),
    };
    graph.set("expected-lead", {
      ...shared,
      values: line.map((_, index) => estimateAt(index).lead),
      unit: "",
      textAt: (index) => formatLeader(estimateAt(index).lead),
    });
    graph.set("win-chance", {
      ...shared,
      values: line.map((_, index) => 2 * estimateAt(index).win_chance - 1),
      unit: null,
      textAt: (index) => formatFavourite(estimateAt(index).win_chance),
    });
  });
  graph.choose("expected-lead");
}
