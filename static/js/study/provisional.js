// Steps that the server has yet to judge. They lack the realms and the scores that it will find.

import { opponentOf } from "../lib/notation.js";

/** @import { OperationStep } from "./operations.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {StepJson & Pick<OperationStep, "choice">} ProvisionalStep
 * @typedef {{choice?: MoveChoice, stop?: Colour, set_up?: Omit<SetUpStep, "kind" | "realms" | "score" | "parent">}} StepRequest
 */

/**
 * @param {StepRequest} request
 * @param {TreeNode} node
 * @param {Colour} colour
 * @returns {ProvisionalStep}
 */
export function provisionalStep({ choice, stop, set_up }, node, colour = node.step.to_move) {
  const { score } = node.step;
  const path = node.path();
  if (set_up) {
    const start = Math.max(
      0,
      path.findLastIndex(({ step }) => step.kind === "set-up"),
    );
    const realms = path.slice(start).flatMap(({ layer }) => layer.realms);
    return { ...set_up, kind: "set-up", parent: -1, realms, score };
  }
  const step = stepFromText(textFor(stop ?? colour, choice?.move ?? "stop"), node.step);
  const hasStopped = path.some((each) => each.step.kind === "stop");
  return { ...step, choice, to_move: choice && hasStopped ? colour : step.to_move };
}

/**
 * Reads a step as a link writes it.
 * @param {string} text
 * @param {StepJson} before
 * @returns {StepJson}
 */
export function stepFromText(text, { score, to_move }) {
  const common = { parent: -1, score };
  if (text === "-") return { ...common, to_move };
  const [first = "", ...parts] = text.slice(1).split(".");
  if (text.startsWith("S")) {
    const [red = "", empty = "", letter = ""] = parts;
    const dots = { blue: first, red, empty };
    return { ...common, ...dots, kind: "set-up", realms: [], to_move: colourOf(letter) };
  }
  const colour = colourOf(text);
  const realms = parts.map((ring) => ({ owner: colour, ring }));
  const turn = { ...common, colour, realms, to_move: opponentOf(colour) };
  // With no `dots`, so that the server places them.
  if (first === "stop") return /** @type {StopStep} */ ({ ...turn, kind: "stop" });
  return { ...turn, kind: "move", dot: first };
}

/**
 * @param {Colour} colour
 * @param {string} turn
 */
function textFor(colour, turn) {
  return (colour === "blue" ? "B" : "W") + turn;
}

/**
 * @param {string} text
 * @returns {Colour}
 */
function colourOf(text) {
  return text.startsWith("B") ? "blue" : "red";
}
