import { find, html, setText } from "../lib/dom.js";
import { formatFavourite, formatLeader } from "./estimates.js";
import { Graph } from "./graph.js";
import { isTurn } from "./tree.js";

/** @import { TreeNode } from "./tree.js" */

/** Plots the expected lead and the win chance along the game, and flags its mistakes. */
export class ReviewGraph extends Graph {
  /** @type {{lead: number, win_chance: number | null}[]} for each position of the line */
  #estimates = [];

  /**
   * @param {TreeNode[]} line as much of the game as the tree has
   * @param {ReviewFindings} findings
   * @param {TreeNode[]} mistakes
   */
  rebuild(line, { estimates, is_outdated }, mistakes) {
    this.line = line;
    const byStep = new Map(estimates.map((each) => [each.step, each]));
    // A step that is no turn has no estimate of its own.
    let latest = estimates[0] ?? { lead: 0, win_chance: null };
    this.#estimates = line.map((_node, step) => {
      latest = byStep.get(step) ?? latest;
      return latest;
    });
    const leads = this.#estimates.map(({ lead }) => lead);
    const chances = this.#estimates.map(({ win_chance }) => 2 * (win_chance ?? 0.5) - 1);
    this.plotUnbounded(".expected-lead", leads);
    this.plot(".win-chance", chances);
    find(".win-chance", this.root).hidden = is_outdated;
    find(".flags", this.root).replaceChildren(...mistakes.map((node) => this.#flag(node)));
  }

  /**
   * Moves the cursor to where a path leaves the game, and shows the figures if it does not leave it.
   * @param {TreeNode[]} path
   */
  setCurrent(path) {
    const index = path.findLastIndex((node, depth) => this.line[depth] === node);
    const estimate = index === path.length - 1 ? this.#estimates[index] : undefined;
    const chance = estimate?.win_chance ?? null;
    setText(find(".expected-lead b", this.root), estimate ? formatLeader(estimate.lead) : "");
    setText(find(".win-chance b", this.root), chance === null ? "" : formatFavourite(chance));
    this.moveCursor(index);
  }

  /** @param {TreeNode} node */
  #flag(node) {
    const flag = html("b", { className: `mistake ${isTurn(node.step) && node.step.colour}` }, "?");
    flag.style.left = `${(100 * this.line.indexOf(node)) / (this.line.length - 1)}%`;
    return flag;
  }
}
