import { find, findAll, html, onClick, setContent, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { resultOfLead } from "../lib/words.js";
import { describeTurn } from "../play/speech.js";
import { Surface } from "../play/surface.js";
import { countTally, outlines } from "../play/tally.js";
import { Explorer } from "../study/explorer.js";

/** @import { Node } from "../study/tree.js" */

/** A small board with its score, on which the real rules can be tried. */
export class Sandbox {
  showsCount = false;

  #root;
  /** @type {Node} */
  #described;

  /**
   * @param {HTMLElement} root made from templates/learning/sandbox.html
   * @param {TreeJson} terms
   * @param {Node} start
   */
  constructor(root, terms, start) {
    this.#root = root;
    this.#described = start;
    this.explorer = new Explorer(terms, start, () => this.draw());
    this.surface = new Surface(root, terms, this.explorer, () => this.draw());
    onClick(".stop", () => this.explorer.stop(this.explorer.node.step.to_move), root);
    for (const stop of findAll(".stop", root)) stop.hidden = terms.variant !== "no-territory";
  }

  draw() {
    const { explorer, surface } = this;
    const { node } = explorer;
    if (explorer.variant === "territory") explorer.wantRuling();
    const count = this.showsCount ? explorer.ruling?.count : undefined;
    surface.draw(explorer.layers, { marks: outlines(count?.pools ?? []) });
    const result = count ? [html("b", {}, resultOfLead(count.lead)), ...countTally(count)] : [];
    setContent(find(".count", this.#root), result);
    for (const colour of COLOURS) {
      const side = find(`.scores .${colour}`, this.#root);
      setText(find("b", side), `${node.step.score[colour]}`);
      side.classList.toggle("to-move", node.step.to_move === colour);
    }
    if (node.parent === this.#described && "colour" in node.step) {
      surface.announce(describeTurn(node.step, node.parent.step.score, node.step.score));
    }
    this.#described = node;
  }
}
