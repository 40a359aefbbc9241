import { find, html, onClick, setText, showOrHideText } from "../lib/dom.js";
import { NoResponse, postForJson, refusalMessage } from "../lib/http.js";
import { sleep } from "../lib/sleep.js";
import { formatChance } from "./estimates.js";
import { ReviewGraph } from "./review-graph.js";
import { isTurn } from "./tree.js";
import { mistakeTitle, TryAgain } from "./try-again.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { TreeNode } from "./tree.js" */

const RECONNECT_PAUSE_MS = 2000;
const RECONNECT_ATTEMPTS = 30;

/** The computer's review of the game: its progress, its graph and its list of mistakes. */
export class Review {
  #sheet;
  #explorer;
  #gameLine;
  #onChange;
  #graph;
  /** @type {ReviewFindings | null} */
  #findings = null;
  /** @type {Map<TreeNode, Mistake>} in the order of play */
  #mistakes = new Map();
  /** @type {Map<TreeNode, HTMLElement>} */
  #rows = new Map();
  #isLoading = false;

  /**
   * @param {HTMLElement} sheet
   * @param {Explorer} explorer
   * @param {object} page
   * @param {() => TreeNode[]} page.gameLine the positions of the game as it was played
   * @param {(node: TreeNode) => void} page.show shows a position, ready for a move
   * @param {() => void} page.onChange
   */
  constructor(sheet, explorer, { gameLine, show, onChange }) {
    this.#sheet = sheet;
    this.#explorer = explorer;
    this.#gameLine = gameLine;
    this.#onChange = onChange;
    this.#graph = new ReviewGraph(find("#review-graph"), show);
    const { address = "", tryAddress = "" } = sheet.dataset;
    const mistakes = () => this.#mistakes;
    this.tryAgain = new TryAgain(tryAddress, explorer, { mistakes, show, onChange });
    onClick("#review", () => this.#load(address));
    onClick("#renew-review", () => this.#load(`${address}?renew`));
  }

  /** Finds the mistakes in the tree anew, since an edit may have replaced or removed nodes. */
  rebuild() {
    const findings = this.#findings;
    if (!findings) return;
    const line = this.#gameLine();
    const turns = line.filter(({ step }) => isTurn(step));
    const before = [...this.#mistakes.keys()];
    this.#mistakes = new Map(
      findings.mistakes.flatMap((mistake) => {
        const node = turns[mistake.move - 1];
        return node ? [[node, mistake]] : [];
      }),
    );
    const nodes = [...this.#mistakes.keys()];
    this.#graph.rebuild(line, findings, nodes);
    if (nodes.length === before.length && nodes.every((node, at) => node === before[at])) return;
    this.#rows = new Map([...this.#mistakes].map(([node, each]) => [node, this.#row(node, each)]));
    find("#mistakes").replaceChildren(...this.#rows.values());
  }

  /** @returns {Mark[]} */
  draw() {
    if (!this.#findings) return [];
    const { node, path } = this.#explorer;
    this.tryAgain.follow();
    this.#graph.setCurrent(path);
    const current = this.tryAgain.mistakeNode ?? node;
    for (const [each, row] of this.#rows) row.classList.toggle("current", each === current);
    if (this.tryAgain.mistakeNode) return this.tryAgain.marks();
    const better = this.#mistakes.get(node)?.better;
    return better && better !== "stop" ? [{ point: better, style: "suggestion", text: "!" }] : [];
  }

  /** @param {string} address */
  async #load(address) {
    if (this.#isLoading) return;
    this.#isLoading = true;
    this.#sheet.dataset.state = "running";
    showOrHideText(find("#no-review"), "");
    try {
      this.#show(await this.#poll(address));
    } catch (error) {
      this.#sheet.dataset.state = this.#findings ? "finished" : "idle";
      showOrHideText(find("#no-review"), refusalMessage(error));
    } finally {
      this.#isLoading = false;
    }
  }

  /**
   * The server waits a moment before each answer, and goes on by itself after a restart.
   * @param {string} address
   * @returns {Promise<ReviewFindings>}
   */
  async #poll(address) {
    for (let failures = 0; ; ) {
      try {
        const review = await postForJson(address, {});
        if (review.done >= review.total) return review;
        failures = 0;
        showProgress(review);
      } catch (error) {
        if (!(error instanceof NoResponse) || ++failures > RECONNECT_ATTEMPTS) throw error;
        setText(find("#review-status"), gettext("The server does not answer. Trying again…"));
        await sleep(RECONNECT_PAUSE_MS);
      }
    }
  }

  /** @param {ReviewFindings} findings */
  #show(findings) {
    const hadFocus = this.#sheet.contains(document.activeElement);
    this.#findings = findings;
    this.#mistakes = new Map();
    this.#rows.clear();
    find("#mistakes").replaceChildren();
    this.#sheet.dataset.state = "finished";
    find("#outdated-review").hidden = !findings.is_outdated;
    setText(
      find("#review-status"),
      findings.mistakes.length
        ? gettext("Choose a mistake to see what was better.")
        : gettext("The computer found no large mistake."),
    );
    this.rebuild();
    this.#onChange();
    if (hadFocus) this.#sheet.focus({ preventScroll: true });
  }

  /**
   * @param {TreeNode} node
   * @param {Mistake} mistake
   */
  #row(node, mistake) {
    const chances = mistake.win_chances?.map(formatChance).join(" → ") ?? "";
    const onclick = () => {
      this.tryAgain.open(node);
      find("#board").scrollIntoView({ block: "nearest" });
      find("#prompt").focus({ preventScroll: true });
    };
    const className = `plain ${isTurn(node.step) && node.step.colour}`;
    const title = html("span", {}, mistakeTitle(node, mistake));
    return html("button", { className, onclick }, title, " ", html("small", {}, chances));
  }
}

/** @param {ReviewProgress} progress */
function showProgress({ done, total, is_delayed }) {
  Object.assign(find("#review-progress"), { max: total, value: done });
  setText(
    find("#review-status"),
    is_delayed
      ? gettext("The computer is not ready. The review will go on by itself.")
      : gettext("The review goes on even if you leave this page."),
  );
}
