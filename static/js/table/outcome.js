import { html } from "../lib/dom.js";
import { formatResult, formatSigned, formatText } from "../lib/format.js";
import { countTable, scoreTable } from "../play/score-table.js";
import { boldLine } from "./prompts.js";

/**
 * The server's sentences for how a game ended.
 * @typedef {object} Labels
 * @property {Record<string, string>} endings
 * @property {ByColour<Record<string, string>>} causes by the colour that left the site, then by reason
 */

/**
 * Returns who won, why, what it did to the player's rating, and the score.
 * @param {EndEvent} end
 * @param {Colour | null} you
 * @param {Labels} labels
 * @returns {Node[]}
 */
export function outcomeContent(end, you, { endings, causes }) {
  const { cause, ending, winner } = end;
  const reason = (cause ? causes[cause.colour][cause.reason] : endings[ending]) ?? "";
  const verdict = winner === you ? gettext("You won!") : gettext("You lost");
  const className = winner === you ? "verdict won" : "verdict";
  return [
    ...(you && winner ? [html("p", { className }, html("span", {}, verdict))] : []),
    html("h2", {}, formatResult(end)),
    html("p", {}, reason),
    ...unplayedLine(end),
    ...ratingLine(you ? end.ratings?.[you] : undefined),
    ...scoreContent(end),
  ];
}

/** @param {EndEvent} end */
function unplayedLine({ unplayed, ending }) {
  if (!unplayed || ending === "aborted" || ending === "forfeit") return [];
  return [html("p", {}, gettext("It does not count as played, since a player had not moved."))];
}

/** @param {RatingChange | undefined} rating */
function ratingLine(rating) {
  if (!rating) return [];
  const text = formatText(gettext("Your rating is now %(rating)s (%(change)s)."), {
    rating: Math.round(rating.after),
    change: formatSigned(rating.after - rating.before),
  });
  return [boldLine(text)];
}

/** @param {EndEvent} end */
function scoreContent({ count, ending, score }) {
  if (count) return countTable(count);
  return ending === "aborted" ? [] : [scoreTable([[gettext("Dots taken"), score]])];
}
