import { find, findAll, html, onClick } from "../lib/dom.js";
import { postForJson, reasonOf } from "../lib/http.js";
import { colourName, fill, signed } from "../lib/words.js";
import { placeName } from "../play/speech.js";
import { isTurn } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Node } from "./tree.js" */

/**
 * @typedef {{dot: Point, realms: Realm[], colour: Colour, win_chance: number, lead: number}} Idea
 * @typedef {{move: number, loss: number, better: Point}} Mistake
 */

/** The computer's suggestions for a position, and its review of the game. */
export class Adviser {
  /** @type {Mistake[]} */
  #found = [];
  #explorer;
  #gameLine;
  #changed;
  /** @type {WeakMap<Node, Idea[]>} */
  #ideas = new WeakMap();
  /** @type {Node | null} */
  #listedFor = null;

  /**
   * @param {Explorer} explorer
   * @param {() => Node[]} gameLine the positions of the game as it was played
   * @param {() => void} changed
   */
  constructor(explorer, gameLine, changed) {
    this.#explorer = explorer;
    this.#gameLine = gameLine;
    this.#changed = changed;
    onClick("#suggest", (button) => this.#whileBusy(button, "#suggestions", () => this.#suggest()));
    onClick("#review", (button) => {
      this.#whileBusy(button, "#mistakes", () => this.#review(button.dataset.address ?? ""));
    });
  }

  /** @returns {Map<Node, Mistake>} looked up afresh, since edits remove and replace positions */
  get mistakes() {
    if (!this.#found.length) return new Map();
    const moves = this.#gameLine().filter(({ step }) => step.kind === "move");
    return new Map(
      this.#found.flatMap((mistake) => {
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
    if (node !== this.#listedFor) this.#listIdeas(node);
    const better = this.mistakes.get(node)?.better;
    const ideas = this.#ideas.get(node) ?? [];
    return [
      ...(better ? [{ point: better, style: "suggestion", text: "!" }] : []),
      ...ideas.map(({ dot }, rank) => ({ point: dot, style: "suggestion", text: `${rank + 1}` })),
    ];
  }

  async #suggest() {
    const { node } = this.#explorer;
    show("#suggestions", [html("p", {}, gettext("Thinking…"))]);
    const { game } = find("#suggest").dataset;
    this.#ideas.set(node, (await this.#explorer.ask("/studies/suggest/", { game }, node)).moves);
    this.#listedFor = null;
  }

  /** @param {Node} node */
  #listIdeas(node) {
    this.#listedFor = node;
    const buttons = (this.#ideas.get(node) ?? []).map((idea, rank) => {
      const figures = {
        place: placeName(idea.dot),
        chance: `${Math.round(100 * idea.win_chance)}%`,
        lead: signed(idea.lead),
      };
      const text = fill(gettext("%(place)s: %(chance)s to win, lead %(lead)s"), figures);
      const rings = idea.realms
        .filter(({ owner }) => owner === idea.colour)
        .map(({ ring }) => ring);
      const choice = { move: [idea.dot, ...rings].join("."), enclose: [], enclose_all: false };
      return choiceButton(`${rank + 1}. ${text}`, () => this.#explorer.play(choice));
    });
    show("#suggestions", buttons);
  }

  /** @param {string} address */
  async #review(address) {
    for (;;) {
      /** @type {{done: number, total: number, mistakes: Mistake[]}} */
      const { done, total, mistakes } = await postForJson(address, {});
      if (done >= total) return this.#listMistakes(mistakes);
      const progress = html("progress", { max: total, value: done });
      progress.setAttribute("aria-label", gettext("Thinking…"));
      show("#mistakes", [progress]);
    }
  }

  /** @param {Mistake[]} mistakes */
  #listMistakes(mistakes) {
    this.#found = mistakes;
    const buttons = [...this.mistakes].flatMap(([node, mistake]) => {
      if (!isTurn(node.step)) return [];
      const text = ngettext(
        "Move %(move)s: %(colour)s lost about %(loss)s dot",
        "Move %(move)s: %(colour)s lost about %(loss)s dots",
        mistake.loss,
      );
      const label = fill(text, {
        ...mistake,
        move: node.number,
        colour: colourName(node.step.colour),
      });
      return [choiceButton(label, () => this.#showMistake(mistake))];
    });
    const note = buttons.length
      ? gettext("The board marks a better move with “!”.")
      : gettext("The computer found no large mistake.");
    show("#mistakes", [...buttons, html("p", { className: "help" }, note)]);
  }

  /**
   * @param {HTMLElement} button
   * @param {string} place where a refusal is shown
   * @param {() => Promise<void>} work
   */
  async #whileBusy(button, place, work) {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await work().catch((error) =>
      show(place, [html("p", { className: "refusal" }, reasonOf(error))]),
    );
    button.ariaDisabled = null;
    this.#changed();
  }
}

/**
 * @param {string} place
 * @param {HTMLElement[]} content
 */
function show(place, content) {
  for (const element of findAll(place)) element.replaceChildren(...content);
}

/**
 * @param {string} label
 * @param {() => void} act
 */
function choiceButton(label, act) {
  const onclick = () => {
    act();
    find("#board").scrollIntoView({ block: "nearest" });
  };
  return html("button", { className: "plain", onclick }, label);
}
