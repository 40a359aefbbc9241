import { refusalMessage } from "../lib/http.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { TreeNode } from "./tree.js" */

const DEBOUNCE_MS = 120;

/**
 * Fetches and caches Blue's lead in each position, had the game ended there. The server counts one
 * line at a time, and only the positions that are not yet known.
 */
export class Leads {
  /** The message of the last request, if it failed. */
  refusal = "";

  #explorer;
  #komi;
  #onChange;
  /** @type {WeakMap<TreeNode, number>} */
  #cache = new WeakMap();
  #timer = 0;

  /**
   * @param {Explorer} explorer
   * @param {number} komi
   * @param {() => void} onChange
   */
  constructor(explorer, komi, onChange) {
    this.#komi = komi;
    this.#explorer = explorer;
    this.#onChange = onChange;
  }

  /** @param {TreeNode} node */
  leadAt(node) {
    const { blue, red } = node.step.score;
    if (this.#explorer.variant !== "territory") return blue - red - this.#komi;
    return this.#cache.get(node) ?? this.#explorer.cachedRuling(node)?.lead;
  }

  /**
   * Fetches a line's missing leads, unless another line is requested within a moment.
   * @param {TreeNode[]} line
   */
  request(line) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchLeads(line), DEBOUNCE_MS);
  }

  /** @param {TreeNode[]} line */
  async #fetchLeads(line) {
    const start = line.findIndex((node) => this.leadAt(node) === undefined);
    const last = line.at(-1);
    if (start < 0 || !last) return this.#onChange();
    try {
      /** @type {{leads: number[]}} */
      const { leads } = await this.#explorer.request("/studies/leads/", { start }, last);
      for (const [index, lead] of leads.entries())
        this.#cache.set(line[start + index] ?? last, lead);
      this.refusal = "";
    } catch (error) {
      this.refusal = refusalMessage(error);
    }
    this.#onChange();
  }
}
