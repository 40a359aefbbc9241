import { html } from "../lib/dom.js";
import { opponentOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { colourName, fill, resultOf, wholeSeconds } from "../lib/words.js";
import { countTally } from "../play/tally.js";

/** @import { LiveGame } from "./live-game.js" */

/**
 * The server's sentences for how a game ended.
 * @typedef {object} Labels
 * @property {Record<string, string>} endings
 * @property {ByColour<Record<string, string>>} causes by who left the site, and then by how
 */

const TIME_TO_COME_BACK = 120000;
const WORTH_TELLING = 5000;

/**
 * Whose turn it is and what they can do, or how the game ended.
 * @param {LiveGame} game
 * @param {Labels} labels
 * @returns {Node[]}
 */
export function status(game, { endings, causes }) {
  if (game.end) {
    const { cause, ending } = game.end;
    const count = game.end.count ? countTally(game.end.count) : [];
    const reason = (cause ? causes[cause.colour][cause.reason] : endings[ending]) ?? "";
    return [html("h2", {}, resultOf(game.end)), html("p", {}, reason), ...count];
  }
  // One line at a time, so that the buttons below keep their places.
  const line = news(game) || (countdown(game) ? "" : advice(game));
  return [html("h2", {}, heading(game)), ...(line ? [html("p", {}, line)] : [])];
}

/** @param {LiveGame} game */
export function countdown(game) {
  const { summary, end, time, stopped } = game;
  if (end || stopped.length) return "";
  const left = { time: wholeSeconds((summary.deadline ?? 0) - time.now()) };
  if (summary.moves === 0) {
    return fill(gettext("Without a first move, the game is aborted in %(time)s."), left);
  }
  if (summary.moves === 1 && summary.clock.running) {
    return fill(gettext("Without a reply, the game is aborted in %(time)s."), left);
  }
  const wait = timeUntilClaim(game);
  if (wait > TIME_TO_COME_BACK - WORTH_TELLING) return "";
  if (wait <= 0) return gettext("Your opponent has left. You can claim the win.");
  return fill(gettext("Your opponent has left. You can claim the win in %(time)s."), {
    time: wholeSeconds(wait),
  });
}

/**
 * @param {LiveGame} game
 * @returns {number} Infinity if there is no win to wait for, as before both have moved
 */
export function timeUntilClaim({ table, summary, presence, stopped, time }) {
  const since = table.you && presence?.away_since[opponentOf(table.you)];
  const canClaim = since && table.time_control && !stopped.length && summary.moves >= 2;
  return canClaim ? since + TIME_TO_COME_BACK - time.now() : Infinity;
}

/**
 * That the line is down, and what will be sent when it is back.
 * @param {LiveGame} game
 */
export function connectionTrouble({ isTroubled, waiting }) {
  if (!isTroubled) return "";
  /** @type {Record<string, string>} */
  const names = {
    move: gettext("your move"),
    stop: "STOP",
    resign: gettext("your resignation"),
    abort: gettext("your abort"),
    claim: gettext("your claim"),
    "give-time": gettext("15 s for your opponent"),
    offer: gettext("your offer"),
    accept: gettext("your answer to the offer"),
    decline: gettext("your answer to the offer"),
  };
  const commands = waiting.map(({ type }) => names[type]).join(", ");
  const queue = commands && fill(gettext("Waiting to be sent: %(commands)s."), { commands });
  return `${gettext("No connection. Trying again…")} ${queue}`.trim();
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
  if (last?.kind === "downtime") {
    return last.clock.running
      ? gettext("The server was down. The time was given back.")
      : gettext("The server was down. The game goes on.");
  }
  if (last?.kind === "takeback") return gettext("The move was taken back.");
  if (last?.kind === "gift") {
    const gift = { colour: colourName(opponentOf(last.colour)), seconds: last.time_given / 1000 };
    return fill(gettext("%(colour)s was given %(seconds)s s."), gift);
  }
  if ((last?.kind !== "decline" && last?.kind !== "withdrawal") || last.colour === table.you) {
    return "";
  }
  const text =
    last.kind === "decline"
      ? gettext("%(colour)s declined the offer.")
      : gettext("%(colour)s withdrew the offer.");
  return fill(text, { colour: colourName(last.colour) });
}
