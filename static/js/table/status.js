import { html } from "../lib/dom.js";
import { clockFace, colourName, fill, resultOf } from "../lib/words.js";
import { countTally } from "./tally.js";

/** @import { LiveGame } from "./live-game.js" */

/**
 * Whose turn it is and what they can do, or how the game ended.
 * @param {LiveGame} game
 * @param {Record<string, string>} endings
 * @returns {Node[]}
 */
export function status(game, endings) {
  if (game.end) {
    const count = game.end.count ? countTally(game.end.count) : [];
    const reason = endings[game.end.ending] ?? "";
    return [html("h2", {}, resultOf(game.end)), html("p", {}, reason), ...count];
  }
  const lines = [advice(game), news(game)].filter(Boolean);
  return [html("h2", {}, heading(game)), ...lines.map((line) => html("p", {}, line))];
}

/** @param {LiveGame} game */
export function countdown({ summary, end, time }) {
  if (end || summary.position > 0) return "";
  return fill(gettext("Without a first move, the game is aborted in %(time)s."), {
    time: clockFace((summary.deadline ?? 0) - time.now()),
  });
}

/** @param {LiveGame} game */
function heading({ summary: { turn }, table }) {
  if (turn === table.you) return gettext("Your turn");
  return fill(gettext("%(colour)s to move"), { colour: colourName(turn ?? "blue") });
}

/** @param {LiveGame} game */
function advice({ stopped: [stopper], table, summary }) {
  if (stopper) {
    return summary.turn === table.you
      ? gettext("Your opponent pressed STOP. You have four minutes for any number of dots.")
      : fill(gettext("%(colour)s pressed STOP. The other player has four minutes."), {
          colour: colourName(stopper),
        });
  }
  if (table.variant !== "territory" || !table.you) return "";
  return gettext("To capture, click an enemy dot or draw a ring. Then place your dot.");
}

/** @param {LiveGame} game */
function news({ events, table }) {
  const last = events.at(-1);
  if (last?.kind === "downtime") return gettext("The server was down. The time was given back.");
  if (last?.kind !== "decline" || last.colour === table.you) return "";
  return fill(gettext("%(colour)s declined the offer."), { colour: colourName(last.colour) });
}
