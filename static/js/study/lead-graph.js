import { find, setText, showOrHideText } from "../lib/dom.js";
import { refusalMessage } from "../lib/http.js";
import { formatLeader } from "./estimates.js";
import { Graph } from "./graph.js";
import { isTurn } from "./tree.js";

/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

const DEBOUNCE_MS = 120;

/**
 * Plots the time used along the shown line, and Blue's lead had the game ended in each position.
 * The server counts one line at a time, and only the positions that are not yet known.
 */
export class LeadGraph extends Graph {
  #state;
  /** @type {WeakMap<TreeNode, number>} */
  #fetched = new WeakMap();
  #timer = 0;

  /** @param {StudyState} state */
  constructor(state) {
    super(find("#graph"), (node) => state.select(node));
    this.#state = state;
    state.watch(() => {
      if (state.line.at(-1) === this.line.at(-1)) return this.#showCurrent();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#fetchLeads(this.line), DEBOUNCE_MS);
      this.#rebuild();
    });
  }

  /** @param {TreeNode} node */
  #leadAt(node) {
    const state = this.#state;
    const final = state.finalScoreAt(node)?.score;
    if (final) return final.blue - final.red;
    const { blue, red } = node.step.score;
    if (state.variant !== "territory") return blue - red - state.komi;
    return this.#fetched.get(node) ?? state.rulings.get(node)?.lead;
  }

  /** @param {TreeNode[]} line */
  async #fetchLeads(line) {
    const start = line.findIndex((node) => this.#leadAt(node) === undefined);
    const last = line.at(-1);
    if (start < 0 || !last) return this.#rebuild();
    try {
      /** @type {{leads: number[]}} */
      const { leads } = await this.#state.request("/studies/leads/", { start }, last);
      for (const [index, lead] of leads.entries())
        this.#fetched.set(line[start + index] ?? last, lead);
      showOrHideText(find("#no-leads"), "");
    } catch (error) {
      showOrHideText(find("#no-leads"), refusalMessage(error));
    }
    this.#rebuild();
  }

  #rebuild() {
    this.line = this.#state.line;
    const leads = this.line.map((node) => this.#leadAt(node));
    const known = leads.map((lead) => lead ?? 0);
    this.plotUnbounded(".lead", known);
    this.root.setAttribute("aria-busy", `${leads.includes(undefined)}`);
    const seconds = this.line.map(({ step }) => {
      return isTurn(step) ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    this.plotUnbounded(".spent", seconds, " s");
    // Once shown it stays, so that stepping into a variation moves nothing below.
    if (seconds.some(Boolean)) find(".spent", this.root).hidden = false;
    this.#showCurrent();
  }

  #showCurrent() {
    const lead = this.#leadAt(this.#state.node);
    setText(find("#lead", this.root), lead === undefined ? "" : formatLeader(lead));
    this.moveCursor(this.#state.path.length - 1);
  }
}
