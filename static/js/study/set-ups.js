// Dots that are set up one after another make one step.

import { pointsIn } from "../lib/notation.js";

/** @import { Operation } from "./operations.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{point: Point, content: Colour | "empty"} | {to_move: Colour}} SetUpChange */

/**
 * A set-up that has been emptied goes, unless it has notes.
 * @param {TreeNode} leaf
 * @param {StepJson} step
 * @returns {Operation}
 */
export function replacementOf({ key, text, step: { comment, marks } }, step) {
  if (!step.kind && !comment && !marks)
    return { type: "remove", node: key, extent: { steps: 1, annotated: 0 } };
  return { type: "correct", node: key, was: text, step: { ...step, key }, later: [] };
}

/**
 * @param {SetUpChange} change
 * @param {SetUpStep | null} earlier
 * @param {Colour} to_move
 */
export function mergeSetUp(change, earlier, to_move) {
  /** @param {Colour | "empty"} content */
  const pointsOf = (content) => {
    const points = pointsIn(earlier?.[content] ?? "");
    if (!("point" in change)) return points.join("");
    const others = points.filter((point) => point !== change.point).join("");
    return content === change.content ? others + change.point : others;
  };
  const dots = { blue: pointsOf("blue"), red: pointsOf("red"), empty: pointsOf("empty") };
  return { ...dots, to_move: "to_move" in change ? change.to_move : to_move };
}
