import { find, html, onClick } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { Refusal } from "../lib/http.js";
import { MAX_STEPS_AT_ONCE, operationStep, withoutNotes } from "./operations.js";
import { provisionalStep } from "./provisional.js";
import { isTurn, stepsOf } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { ProvisionalStep } from "./provisional.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/** Replaces a move in place, as for a game that is typed from paper. */
export class Correction {
  #state;
  /** @type {TreeNode | null} the move that is being replaced. The board shows the position before. */
  #wrong = null;
  /** @type {{at: string, keys: string[], numbers: number[]} | null} the moves that no longer fit */
  #dropped = null;

  /** @param {StudyState} state */
  constructor(state) {
    this.#state = state;
    onClick("#correct", () => this.#begin(state.node));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cancel());
    state.watch(() => {
      const isLeft = this.#wrong?.parent !== state.node || state.tool !== "move" || !state.mayEdit;
      if (this.#wrong && isLeft) this.#wrong = state.moveTaker = null;
      if (this.#dropped?.at !== state.node.key) this.#dropped = null;
      find("#correct").setAttribute("aria-disabled", `${!isCorrectable(state.node)}`);
    });
  }

  /** @returns {Mark[]} */
  marks() {
    const step = this.#wrong?.step;
    return step?.kind === "move"
      ? [{ point: step.dot, style: "suggestion lesser", text: "?" }]
      : [];
  }

  /** @returns {Prompt | null} */
  prompt() {
    if (this.#wrong) {
      return {
        title: gettext("Place the right dot"),
        body: [html("p", {}, gettext("The later moves stay, where they are legal."))],
        choices: [{ label: gettext("Cancel"), action: () => this.#cancel() }],
      };
    }
    const first = this.#state.editable.nodeAt(this.#dropped?.keys[0] ?? "");
    if (!this.#dropped || !first || first.step.kind) return null;
    const text = gettext("These moves no longer fit, and have left gaps: %(numbers)s.");
    return {
      title: gettext("The move is corrected"),
      body: [html("p", {}, formatText(text, { numbers: this.#dropped.numbers.join(", ") }))],
      choices: [{ label: gettext("Fill the first gap"), action: () => this.#begin(first) }],
    };
  }

  /** @param {TreeNode} node */
  #begin(node) {
    const { parent, step } = node;
    if (!parent || !isCorrectable(node)) return;
    const colour = isTurn(step) ? step.colour : step.to_move;
    this.#state.selectForMove(parent, null);
    this.#wrong = node;
    this.#state.moveTaker = { colour, play: (choice) => this.#replace(node, colour, choice) };
    this.#state.changed.emit();
  }

  #cancel() {
    if (this.#wrong) this.#state.select(this.#wrong);
  }

  /**
   * @param {TreeNode} wrong
   * @param {Colour} colour
   * @param {MoveChoice} choice
   */
  #replace(wrong, colour, choice) {
    const state = this.#state;
    state.pendingMove = { ...choice, colour };
    state.enqueue(async (before) => {
      const [, ...later] = wrong.descendants().filter((node) => !node.isPrivate);
      const provisional = provisionalStep({ choice }, before, colour);
      const [first = provisional, ...rest] = await this.#judge(wrong, provisional, later).finally(
        () => {
          state.pendingMove = null;
        },
      );
      const { key } = wrong;
      const steps = rest.map((step, index) => ({ ...step, key: later[index]?.key ?? "" }));
      const fields = { node: key, was: wrong.text, step: { ...first, key }, later: steps };
      const corrected = state.edit(wrong, [{ type: "correct", ...fields }]);
      const gaps = later.filter(
        (node, index) => node.step.kind && steps[index] && !steps[index].kind,
      );
      const numbers = gaps.map(({ number }) => number);
      state.show(corrected);
      this.#dropped = { at: key, keys: gaps.map((node) => node.key), numbers };
      return corrected;
    });
  }

  /**
   * Returns the corrected step and the later ones, as the rules then have them.
   * @param {TreeNode} wrong
   * @param {ProvisionalStep} step
   * @param {TreeNode[]} nodes those that follow it
   * @returns {Promise<ProvisionalStep[]>}
   */
  async #judge(wrong, step, nodes) {
    if (nodes.length > MAX_STEPS_AT_ONCE) {
      const text = gettext("A move can be corrected only if at most %(limit)s steps follow.");
      throw new Refusal(formatText(text, { limit: MAX_STEPS_AT_ONCE }));
    }
    const later = stepsOf(nodes).map((each) => ({ ...withoutNotes(each), key: "0" }));
    const body = {
      step: operationStep({ key: "0", parent: "", step, choice: step.choice }),
      later,
    };
    const ask = () => this.#state.request("/studies/correct/", body, wrong.parent ?? wrong);
    return (await this.#state.askOr(ask, () => ({ steps: [step] }))).steps;
  }
}

/** @param {TreeNode} node */
function isCorrectable({ parent, step }) {
  return parent !== null && step.kind !== "set-up";
}
