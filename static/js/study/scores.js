import { find, findAll, setContent, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { showClocks, showSeats } from "../play/seats.js";
import { countTally, tally } from "../play/tally.js";
import { isTurn } from "./tree.js";

/** @import { Node } from "./tree.js" */

/**
 * The score that decided a game, and the count if that is what gave it.
 * @typedef {{score: ByColour<number>, count: Count | null}} Decision
 */

const FORMAT = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false });

/** @param {number} number may hold part of a komi */
export function figure(number) {
  return FORMAT.format(number);
}

/**
 * @param {ByColour<number>} score
 * @param {number} komi
 */
export function withKomi({ blue, red }, komi) {
  return { blue, red: red + komi };
}

/**
 * Explains a finished game's score under its result.
 * @param {ByColour<number>} captured at the game's end
 * @param {Count | null} finalCount
 * @param {number} komi
 * @returns {Decision | null} null if the page shows no game that a score decided
 */
export function explainDecision(captured, finalCount, komi) {
  const [element] = findAll("#final-score");
  if (!element) return null;
  const score = { blue: Number(element.dataset.blue), red: Number(element.dataset.red) };
  /** @param {ByColour<number>} parts */
  const gives = (parts) =>
    COLOURS.every((side) => figure(withKomi(parts, komi)[side]) === figure(score[side]));
  const count = finalCount && gives(finalCount.totals) ? finalCount : null;
  if (count) setContent(element, countTally(count, komi));
  else if (komi) {
    const rows = tally([
      [gettext("Dots taken"), captured],
      [gettext("Komi"), { blue: 0, red: komi }],
      [gettext("Total"), score],
    ]);
    setContent(element, [rows]);
  }
  return { score, count };
}

/**
 * @param {Node[]} path
 * @param {ByColour<number> | undefined} finalScore given where the game has ended
 */
export function showSeatsAt(path, finalScore) {
  const { to_move, score } = /** @type {Node} */ (path.at(-1)).step;
  showSeats({ turn: finalScore ? null : to_move, score }, null);
  for (const colour of COLOURS) {
    const element = find(`#seat-${colour} .captured`);
    element.title = finalScore ? gettext("Final score") : gettext("Captured dots");
    if (finalScore) setText(element, figure(finalScore[colour]));
  }
  /** @param {Colour} colour */
  const left = (colour) =>
    path.findLast(({ step }) => isTurn(step) && step.colour === colour)?.step.left ?? null;
  showClocks({ blue: left("blue"), red: left("red"), running: null, starts_at: 0 }, 0);
}
