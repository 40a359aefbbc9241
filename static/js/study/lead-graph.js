import { find, showOrHideText } from "../lib/dom.js";
import { formatDuration } from "../lib/format.js";
import { NoResponse, refusalMessage } from "../lib/http.js";
import { formatLeader } from "./estimates.js";
import { isTurn } from "./tree.js";

/** @import { Graph } from "./graph.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

const DEBOUNCE_MS = 120;

/**
 * Plots the time used along the shown line, and Blue's lead had the game ended in each position.
 * The server counts one line at a time, and only the positions that are not yet known.
 * @param {StudyState} state
 * @param {Graph} graph
 */
export function bindLeadGraph(state, graph) {
  /** @type {TreeNode[]} */
  let plotted = [];
  /** @type {WeakMap<TreeNode, number>} */
  const fetched = new WeakMap();
  let timer = 0;
  let hasTimes = false;

  /** @param {TreeNode} node */
  function leadAt(node) {
    const final = state.finalScoreAt(node)?.score;
    if (final) return final.blue - final.red;
    const { blue, red } = node.step.score;
    if (state.variant !== "territory") return blue - red - state.komi;
    return fetched.get(node) ?? state.rulings.get(node)?.lead;
  }

  async function fetchLeads() {
    const line = plotted;
    const start = line.findIndex((node) => leadAt(node) === undefined);
    const last = line.at(-1);
    showOrHideText(find("#no-leads"), "");
    if (start < 0 || !last) return rebuild();
    try {
      /** @type {{leads: number[]}} */
      const { leads } = await state.request("/studies/leads/", { start }, last);
      for (const [index, lead] of leads.entries()) fetched.set(line[start + index] ?? last, lead);
    } catch (error) {
      // A study's page has its own word for being offline, and its edits go on.
      const isExplained = state.isOffline && error instanceof NoResponse;
      showOrHideText(find("#no-leads"), isExplained ? "" : refusalMessage(error));
    }
    rebuild();
  }

  function rebuild() {
    const { line } = state;
    plotted = line;
    const select = (/** @type {TreeNode} */ node) => state.select(node);
    const leads = line.map(leadAt);
    find("#graph").setAttribute("aria-busy", `${leads.includes(undefined)}`);
    /** @param {number} index */
    const leadText = (index) => {
      const lead = line[index] && leadAt(line[index]);
      return lead === undefined ? "" : formatLeader(lead);
    };
    const known = leads.map((lead) => lead ?? 0);
    graph.set("lead", { line, select, values: known, unit: "", textAt: leadText });
    const values = line.map(({ step }) => {
      return isTurn(step) ? ((step.spent ?? 0) / 1000) * (step.colour === "blue" ? 1 : -1) : 0;
    });
    hasTimes ||= values.some(Boolean);
    const textAt = (/** @type {number} */ index) =>
      formatDuration(1000 * Math.abs(values[index] ?? 0));
    if (hasTimes) graph.set("spent", { line, select, values, unit: " s", textAt });
  }

  addEventListener("online", fetchLeads);
  state.watch(() => {
    if (state.line.at(-1) === plotted.at(-1)) return;
    clearTimeout(timer);
    timer = setTimeout(fetchLeads, DEBOUNCE_MS);
    rebuild();
  });
}
