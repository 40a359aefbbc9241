import { reasonOf } from "../lib/http.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Node } from "./tree.js" */

const ASK_AFTER_MS = 120;

/**
 * Blue's lead in each position of a line, had the game ended there. The count is the server's
 * work, so it is asked for one line at a time, and only for the positions that are not yet known.
 */
export class Leads {
  /** Why some are missing. */
  refusal = "";

  #explorer;
  #komi;
  #changed;
  /** @type {WeakMap<Node, number>} */
  #known = new WeakMap();
  #timer = 0;

  /**
   * @param {Explorer} explorer
   * @param {number} komi
   * @param {() => void} changed
   */
  constructor(explorer, komi, changed) {
    this.#komi = komi;
    this.#explorer = explorer;
    this.#changed = changed;
  }

  /** @param {Node} node */
  of(node) {
    const { blue, red } = node.step.score;
    if (this.#explorer.variant !== "territory") return blue - red - this.#komi;
    return this.#known.get(node) ?? this.#explorer.rulingOn(node)?.lead;
  }

  /** @param {Node[]} line is asked about once it has stayed for a moment */
  want(line) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask(line), ASK_AFTER_MS);
  }

  /** @param {Node[]} line */
  async #ask(line) {
    const start = line.findIndex((node) => this.of(node) === undefined);
    const last = line.at(-1);
    if (start < 0 || !last) return this.#changed();
    try {
      /** @type {{leads: number[]}} */
      const { leads } = await this.#explorer.ask("/studies/leads/", { start }, last);
      for (const [index, lead] of leads.entries())
        this.#known.set(line[start + index] ?? last, lead);
      this.refusal = "";
    } catch (error) {
      this.refusal = reasonOf(error);
    }
    this.#changed();
  }
}
