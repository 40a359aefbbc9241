import { find, findAll, html, onClick, setContent, setText } from "../lib/dom.js";
import { formatResultOfLead } from "../lib/format.js";
import { COLOURS } from "../lib/notation.js";
import { PlayableBoard } from "../play/playable-board.js";
import { countTable, ringMarks } from "../play/score-table.js";
import { describeTurn } from "../play/screen-reader.js";
import { Explorer } from "../study/explorer.js";

/** @import { TreeNode } from "../study/tree.js" */

/** A small board with its score, on which the real rules can be tried. */
export class Sandbox {
  showsCount = false;
  /** @type {import("../board/shapes.js").Mark[]} */
  marks = [];

  #root;
  /** @type {TreeNode} */
  #lastAnnounced;

  /**
   * @param {HTMLElement} root made from templates/learning/sandbox.html
   * @param {TreeJson} tree
   * @param {TreeNode} start
   */
  constructor(root, tree, start) {
    this.#root = root;
    this.#lastAnnounced = start;
    this.explorer = new Explorer(tree, start);
    this.explorer.changed.listen(() => this.draw());
    this.playableBoard = new PlayableBoard(root, tree, this.explorer, () => this.draw());
    onClick(".stop", () => this.explorer.stop(this.explorer.node.step.to_move), root);
    for (const stop of findAll(".stop", root)) stop.hidden = tree.variant !== "no-territory";
  }

  /**
   * Unlocks the board at a position. After a refusal it keeps the realms that were chosen.
   * @param {TreeNode} node
   */
  resumeAt(node, refusal = "") {
    this.explorer.isLocked = false;
    if (!refusal) this.playableBoard.moveInput.cancel();
    this.explorer.show(node, refusal);
  }

  draw() {
    const { explorer, playableBoard } = this;
    const { node } = explorer;
    if (explorer.variant === "territory") explorer.requestRuling();
    const count = this.showsCount ? explorer.ruling?.count : undefined;
    const [hiddenConfirm] = findAll(".confirm[hidden] .primary", this.#root);
    playableBoard.draw(explorer.layers, {
      marks: [...this.marks, ...ringMarks(count?.pools ?? [])],
    });
    // If it has just been shown: a long task above the board may push it off the screen.
    hiddenConfirm?.scrollIntoView({ block: "nearest" });
    const result = count
      ? [html("b", {}, formatResultOfLead(count.lead)), ...countTable(count)]
      : [];
    setContent(find(".count", this.#root), result);
    for (const colour of COLOURS) {
      const side = find(`.scores .${colour}`, this.#root);
      setText(find("b", side), `${node.step.score[colour]}`);
      side.classList.toggle("to-move", node.step.to_move === colour);
    }
    if (node.parent === this.#lastAnnounced && "colour" in node.step) {
      playableBoard.announce(describeTurn(node.step, node.parent.step.score, node.step.score));
    }
    this.#lastAnnounced = node;
  }
}
