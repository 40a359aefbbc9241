import { find, findAll, setContent, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { countTable, scoreTable } from "../play/score-table.js";
import { showClocks, showSeats } from "../play/seats.js";
import { formatNumber } from "./labels.js";
import { isTurn, nodesOf } from "./tree.js";

/** @import { BoardData } from "./initial-node.js" */
/** @import { StudyState } from "./state.js" */

/**
 * The score that decided a game, and the count if that is what gave it.
 * @typedef {{score: ByColour<number>, count: Count | null}} FinalScore
 */

/**
 * @param {ByColour<number>} score
 * @param {number} komi
 */
function withKomi({ blue, red }, komi) {
  return { blue, red: red + komi };
}

/**
 * Explains a finished game's score under its result.
 * @param {BoardData} data
 * @returns {FinalScore | null} null if the page shows no game that a score decided
 */
export function showFinalScore({ tree, final_count, komi }) {
  const [element] = findAll("#final-score");
  if (!element) return null;
  const score = { blue: Number(element.dataset.blue), red: Number(element.dataset.red) };
  /** @param {ByColour<number>} parts */
  const matchesScore = (parts) =>
    COLOURS.every(
      (side) => formatNumber(withKomi(parts, komi)[side]) === formatNumber(score[side]),
    );
  const count = final_count && matchesScore(final_count.totals) ? final_count : null;
  if (count) setContent(element, countTable(count, komi));
  else if (komi) {
    const [root] = nodesOf(tree);
    const rows = scoreTable([
      [gettext("Dots taken"), (root.line().at(-1) ?? root).step.score],
      [gettext("Komi"), { blue: 0, red: komi }],
      [gettext("Total"), score],
    ]);
    setContent(element, [rows]);
  }
  return { score, count };
}

/**
 * Shows the scores and the clocks of the shown position.
 * @param {StudyState} state
 * @param {BoardData["final_clocks"]} finalClocks
 */
export function showSeatsAt(state, finalClocks) {
  const { node, path, ruling, komi } = state;
  const { to_move, score, pools } = node.step;
  const counted = pools && ruling && withKomi(ruling.count.totals, komi);
  const finalScore = state.finalScoreAt(node)?.score ?? counted;
  const endClocks = node === state.gameEnd ? finalClocks : undefined;
  showSeats({ turn: finalScore ? null : to_move, score }, null);
  for (const colour of COLOURS) {
    const element = find(`#seat-${colour} .captured`);
    element.title = finalScore ? gettext("Final score") : gettext("Captured dots");
    if (finalScore) setText(element, formatNumber(finalScore[colour]));
  }
  /** @param {Colour} colour */
  const remainingMs = (colour) =>
    endClocks?.[colour] ??
    path.findLast(({ step }) => isTurn(step) && step.colour === colour)?.step.left ??
    null;
  showClocks(
    { blue: remainingMs("blue"), red: remainingMs("red"), running: null, starts_at: 0 },
    0,
  );
}
