import { find, onClick } from "../lib/dom.js";
import { ConditionalMoves } from "./conditional-moves.js";
import { bindNotes } from "./notes.js";
import { Variation } from "./variation.js";

/** @import { LiveGame } from "./live-game.js" */

/**
 * Sets up what a spectator or a correspondence player has for themselves.
 * @param {LiveGame} game
 * @param {{tree: TreeJson, lines?: string[][]}} data a player's has their conditional moves
 * @param {() => void} onChange
 */
export function setUpPrivateSide(game, { tree, lines }, onChange) {
  const variation = new Variation(game, tree, onChange);
  if (!lines) return { variation };
  bindNotes();
  onClick("#try-lines", () => {
    variation.open();
    onChange();
    find(".board-frame").scrollIntoView({ block: "nearest" });
  });
  return { variation, conditionalMoves: new ConditionalMoves(game, variation, lines, onChange) };
}
