import { html } from "../lib/dom.js";
import { colourName, formatResult, formatSigned, formatText } from "../lib/format.js";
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
  const { cause, count, ending, winner } = end;
  const reason = (cause ? causes[cause.colour][cause.reason] : endings[ending]) ?? "";
  /** @type {Node[]} */
  const content = [html("h2", {}, resultText(end)), html("p", {}, reason)];
  if (you && winner) {
    const verdict = winner === you ? gettext("You won!") : gettext("You lost");
    const className = winner === you ? "verdict won" : "verdict";
    content.unshift(html("p", { className }, html("span", {}, verdict)));
  }
  if (end.unplayed && ending !== "aborted" && ending !== "forfeit") {
    const text = gettext("It does not count as played, since a player had not moved.");
    content.push(html("p", {}, text));
  }
  const rating = you && end.ratings?.[you];
  if (rating) {
    const text = formatText(gettext("Your rating is now %(rating)s (%(change)s)."), {
      rating: Math.round(rating.after),
      change: formatSigned(rating.after - rating.before),
    });
    content.push(boldLine(text));
  }
  if (count) content.push(...countTable(count));
  else if (ending !== "aborted") content.push(scoreTable([[gettext("Dots taken"), end.score]]));
  return content;
}

/**
 * Other languages tell of a finished game in the past tense, and of a proposed end in another.
 * @param {EndEvent} end
 */
function resultText(end) {
  const { winner, margin } = end;
  if (!winner) return formatResult(end);
  const text = margin
    ? npgettext(
        "finished game",
        "%(winner)s wins by %(margin)s dot",
        "%(winner)s wins by %(margin)s dots",
        margin,
      )
    : pgettext("finished game", "%(winner)s wins");
  return formatText(text, { winner: colourName(winner), margin });
}
