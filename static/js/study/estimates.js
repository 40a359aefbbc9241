// How the computer's figures and lines are written and drawn.

import { colourName } from "../lib/format.js";
import { formatNumber } from "./labels.js";

/** @import { Mark } from "../board/shapes.js" */

/** @param {number} chance from 0 to 1 */
export function formatChance(chance) {
  return `${Math.round(100 * chance)}%`;
}

/** @param {number} lead */
export function formatLead(lead) {
  return `${lead < 0 ? "−" : "+"}${formatNumber(Math.abs(lead))}`;
}

/**
 * Names the side that is ahead, with its lead.
 * @param {number} lead Blue's
 */
export function formatLeader(lead) {
  return lead ? `${colourName(lead > 0 ? "blue" : "red")} ${formatLead(Math.abs(lead))}` : "0";
}

/**
 * Names the side that is likelier to win, with its chance.
 * @param {number} chance Blue's
 */
export function formatFavourite(chance) {
  const side = colourName(chance < 0.5 ? "red" : "blue");
  return `${side} ${formatChance(Math.max(chance, 1 - chance))}`;
}

/**
 * Draws turns that are yet to be played: numbered dots, and the rings that they would close.
 * @param {TurnDetails[]} line
 * @returns {Mark[]}
 */
export function lineMarks(line) {
  return line.flatMap((turn, index) => [
    ...turn.realms.map(({ owner, ring }) => ({ ring, style: `ring ${owner}` })),
    ...(turn.kind === "move"
      ? [{ point: turn.dot, style: `expected ${turn.colour}`, text: `${index + 1}` }]
      : []),
  ]);
}
