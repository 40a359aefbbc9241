import { html } from "../lib/dom.js";
import { opponentOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { colourName, fill, resultOf, wholeSeconds } from "../lib/words.js";
import { countTally } from "../play/tally.js";

/** @import { LiveGame } from "./live-game.js" */

const TIME_TO_COME_BACK = 120000;
const WORTH_TELLING = 5000;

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
export function countdown(game) {
  const { summary, end, time, stopped } = game;
  if (end || stopped.length) return "";
  if (summary.moves === 0) {
    return fill(gettext("Without a first move, the game is aborted in %(time)s."), {
      time: wholeSeconds((summary.deadline ?? 0) - time.now()),
    });
  }
  const wait = timeUntilClaim(game);
  if (wait <= 0 || wait > TIME_TO_COME_BACK - WORTH_TELLING) return "";
  return fill(gettext("Your opponent has left. You can claim the win in %(time)s."), {
    time: wholeSeconds(wait),
  });
}

/**
 * @param {LiveGame} game
 * @returns {number} Infinity if there is nothing to wait for
 */
export function timeUntilClaim({ table, presence, stopped, time }) {
  const since = table.you && presence?.away_since[opponentOf(table.you)];
  const canClaim = since && table.time_control && !stopped.length;
  return canClaim ? since + TIME_TO_COME_BACK - time.now() : Infinity;
}

/** @param {Presence | null} presence */
export function audience(presence) {
  if (!presence?.watching) return "";
  const others = presence.watching - presence.watchers.length;
  const names = [
    ...presence.watchers,
    ...(others ? [`${presence.watchers.length ? "+" : ""}${others}`] : []),
  ];
  return fill(gettext("Watching: %(names)s"), { names: names.join(", ") });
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
  if (table.variant !== "territory" || !table.you || preferences.closesEverything) return "";
  return gettext("To capture, pick an enemy dot or draw a ring. Then place your dot.");
}

/** @param {LiveGame} game */
function news({ events, table }) {
  const last = events.at(-1);
  if (last?.kind === "downtime") return gettext("The server was down. The time was given back.");
  if (last?.kind === "takeback") return gettext("The move was taken back.");
  if (last?.kind === "gift") {
    const gift = { colour: colourName(opponentOf(last.colour)), seconds: last.time_given / 1000 };
    return fill(gettext("%(colour)s was given %(seconds)s s."), gift);
  }
  if (last?.kind !== "decline" || last.colour === table.you) return "";
  return fill(gettext("%(colour)s declined the offer."), { colour: colourName(last.colour) });
}
