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
 * @param {StudyState} state
 */
export function bindLeadGraph(state) {
  const graph = new Graph(find("#graph"), (node) => state.select(node));
  /** @type {WeakMap<TreeNode, number>} */
  const fetched = new WeakMap();
  let timer = 0;

  /** @param {TreeNode} node */
  function leadAt(node) {
    const final = state.finalScoreAt(node)?.score;
    if (final) return final.blue - final.red;
    const { blue, red } = node.step.score;
    if (state.variant !== "territory") return blue - red - state.komi;
    return fetched.get(node) ?? state.rulings.get(node)?.lead;
  }

  async function fetchLeads() {
    const { line } = graph;
    const start = line.findIndex((node) => leadAt(node) === undefined);
    const last = line.at(-1);
    if (start < 0 || !last) return rebuild();
    try {
      /** @type {{leads: number[]}} */
      const { leads } = await state.request("/studies/leads/", { start }, last);
      for (const [index, lead] of leads.entries()) fetched.set(line[start + index] ?? last, lead);
      showOrHideText(find("#no-leads"), "");
    } catch (error) {
      showOrHideText(find("#no-leads"), refusalMessage(error));
    }
    rebuild();
  }

  function rebuild() {
    graph.line = state.line;
    const leads = graph.line.map(leadAt);
    const known = leads.map((lead) => lead ?? 0);
    graph.plotUnbounded(".lead", known);
    graph.root.setAttribute("aria-busy", `${leads.includes(undefined)}`);
    const seconds = graph.line.map(({ step }) => {
      return isTurn(step) ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    graph.plotUnbounded(".spent", seconds, " s");
    // Once shown it stays, so that stepping into a variation moves nothing below.
    if (seconds.some(Boolean)) find(".spent", graph.root).hidden = false;
    showCurrent();
  }

  function showCurrent() {
    const lead = leadAt(state.node);
    setText(find("#lead", graph.root), lead === undefined ? "" : formatLeader(lead));
    graph.moveCursor(state.path.length - 1);
  }

  state.watch(() => {
    if (state.line.at(-1) === graph.line.at(-1)) return showCurrent();
    clearTimeout(timer);
    timer = setTimeout(fetchLeads, DEBOUNCE_MS);
    rebuild();
  });
}
