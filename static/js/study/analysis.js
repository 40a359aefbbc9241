import { find, findAll, html, onClick } from "../lib/dom.js";
import { colourName, formatSigned, formatText } from "../lib/format.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { moveText } from "../lib/notation.js";
import { pointName } from "../play/screen-reader.js";
import { isTurn } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {object} Suggestion
 * @property {Point} dot
 * @property {Realm[]} realms
 * @property {Colour} colour
 * @property {number} win_chance
 * @property {number} lead
 *
 * @typedef {{move: number, loss: number, better: Point}} Mistake
 */

/** The computer's suggestions for a position, and its review of the game. */
export class ComputerAnalysis {
  /** @type {Mistake[]} */
  #reviewedMistakes = [];
  #explorer;
  #gameLine;
  #onChange;
  /** @type {WeakMap<TreeNode, Suggestion[]>} */
  #suggestions = new WeakMap();
  /** @type {TreeNode | null} */
  #listedNode = null;

  /**
   * @param {Explorer} explorer
   * @param {() => TreeNode[]} gameLine the positions of the game as it was played
   * @param {() => void} onChange
   */
  constructor(explorer, gameLine, onChange) {
    this.#explorer = explorer;
    this.#gameLine = gameLine;
    this.#onChange = onChange;
    onClick("#suggest", (button) => this.#whileBusy(button, "#suggestions", () => this.#suggest()));
    onClick("#review", (button) => {
      this.#whileBusy(button, "#mistakes", () => this.#review(button.dataset.address ?? ""));
    });
  }

  /**
   * The review's mistakes by node. They are looked up each time, since edits replace nodes.
   * @returns {Map<TreeNode, Mistake>}
   */
  get mistakes() {
    if (!this.#reviewedMistakes.length) return new Map();
    const moves = this.#gameLine().filter(({ step }) => step.kind === "move");
    return new Map(
      this.#reviewedMistakes.flatMap((mistake) => {
        const node = moves[mistake.move - 1];
        return node ? [[node, mistake]] : [];
      }),
    );
  }

  /** @param {Mistake} mistake */
  #showMistake(mistake) {
    for (const [node, each] of this.mistakes) if (each === mistake) this.#explorer.show(node);
  }

  /** @returns {Mark[]} */
  marks() {
    const { node } = this.#explorer;
    if (node !== this.#listedNode) this.#listSuggestions(node);
    const better = this.mistakes.get(node)?.better;
    const suggestions = this.#suggestions.get(node) ?? [];
    return [
      ...(better ? [{ point: better, style: "suggestion", text: "!" }] : []),
      ...suggestions.map(({ dot }, rank) => ({
        point: dot,
        style: "suggestion",
        text: `${rank + 1}`,
      })),
    ];
  }

  async #suggest() {
    const { node } = this.#explorer;
    replaceContent("#suggestions", [html("p", {}, gettext("Thinking…"))]);
    const { game } = find("#suggest").dataset;
    this.#suggestions.set(
      node,
      (await this.#explorer.request("/studies/suggest/", { game }, node)).moves,
    );
    this.#listedNode = null;
  }

  /** @param {TreeNode} node */
  #listSuggestions(node) {
    this.#listedNode = node;
    const buttons = (this.#suggestions.get(node) ?? []).map((suggestion, rank) => {
      const values = {
        place: pointName(suggestion.dot),
        chance: `${Math.round(100 * suggestion.win_chance)}%`,
        lead: formatSigned(suggestion.lead),
      };
      const text = formatText(gettext("%(place)s: %(chance)s to win, lead %(lead)s"), values);
      const choice = { move: moveText(suggestion), enclose: [], enclose_all: false };
      return choiceButton(`${rank + 1}. ${text}`, () => this.#explorer.play(choice));
    });
    replaceContent("#suggestions", buttons);
  }

  /** @param {string} url */
  async #review(url) {
    for (;;) {
      /** @type {{done: number, total: number, mistakes: Mistake[]}} */
      const { done, total, mistakes } = await postForJson(url, {});
      if (done >= total) return this.#listMistakes(mistakes);
      const progress = html("progress", { max: total, value: done });
      progress.setAttribute("aria-label", gettext("Thinking…"));
      replaceContent("#mistakes", [progress]);
    }
  }

  /** @param {Mistake[]} mistakes */
  #listMistakes(mistakes) {
    this.#reviewedMistakes = mistakes;
    const buttons = [...this.mistakes].flatMap(([node, mistake]) => {
      if (!isTurn(node.step)) return [];
      const text = ngettext(
        "Move %(move)s: %(colour)s lost about %(loss)s dot",
        "Move %(move)s: %(colour)s lost about %(loss)s dots",
        mistake.loss,
      );
      const label = formatText(text, {
        ...mistake,
        move: node.number,
        colour: colourName(node.step.colour),
      });
      return [choiceButton(label, () => this.#showMistake(mistake))];
    });
    const note = buttons.length
      ? gettext("The board marks a better move with “!”.")
      : gettext("The computer found no large mistake.");
    replaceContent("#mistakes", [...buttons, html("p", { className: "help" }, note)]);
  }

  /**
   * Runs a task with its button disabled.
   * @param {HTMLElement} button
   * @param {string} selector where a refusal is shown
   * @param {() => Promise<void>} task
   */
  async #whileBusy(button, selector, task) {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await task().catch((error) =>
      replaceContent(selector, [html("p", { className: "refusal" }, refusalMessage(error))]),
    );
    button.ariaDisabled = null;
    this.#onChange();
  }
}

/**
 * @param {string} selector
 * @param {HTMLElement[]} content
 */
function replaceContent(selector, content) {
  for (const element of findAll(selector)) element.replaceChildren(...content);
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function choiceButton(label, action) {
  const onclick = () => {
    action();
    find("#board").scrollIntoView({ block: "nearest" });
  };
  return html("button", { className: "plain", onclick }, label);
}
