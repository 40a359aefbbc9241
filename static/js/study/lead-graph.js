import { find, setText } from "../lib/dom.js";
import { formatLeader } from "./estimates.js";
import { Graph } from "./graph.js";
import { isTurn } from "./tree.js";

/** @import { TreeNode } from "./tree.js" */

/** Plots the lead and the time used along the line that is shown. */
export class LeadGraph extends Graph {
  /** @type {(number | undefined)[]} */
  #leads = [];

  /**
   * @param {TreeNode[]} line
   * @param {(number | undefined)[]} leads Blue's lead in each position, where it is known
   */
  rebuild(line, leads) {
    this.line = line;
    this.#leads = leads;
    const steps = line.map(({ step }) => step);
    const known = leads.map((lead) => lead ?? 0);
    this.plotUnbounded(".lead", known);
    this.root.setAttribute("aria-busy", `${leads.includes(undefined)}`);
    const seconds = steps.map((step) => {
      return isTurn(step) ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    this.plotUnbounded(".spent", seconds, " s");
    // Once shown it stays, so that stepping into a variation moves nothing below.
    if (steps.some((step) => step.spent)) find(".spent", this.root).hidden = false;
  }

  /**
   * Moves the cursor to the position at `index`, and shows its lead.
   * @param {number} index
   */
  setCurrent(index) {
    const lead = this.#leads[index];
    setText(find("#lead", this.root), lead === undefined ? "" : formatLeader(lead));
    this.moveCursor(index);
  }
}
