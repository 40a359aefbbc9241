import { html } from "../lib/dom.js";
import { colourName, formatDuration, formatMoment, formatText } from "../lib/format.js";
import { COLOURS, opponentOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { needsTip } from "../lib/tips.js";
import { playerLink } from "../lib/urls.js";

/** @import { LiveGame } from "./live-game.js" */

const CLAIM_AFTER_MS = 120000;
const MIN_ABSENCE_SHOWN_MS = 5000;

/**
 * Returns the status box's content during play: whose turn it is, and what they can do.
 * @param {LiveGame} game
 * @param {boolean} isZoomed
 * @returns {Node[]}
 */
export function statusContent(game, isZoomed) {
  // One line at a time, so that the buttons below keep their places.
  const line =
    (game.isOffline &&
      gettext("Time may still be running. If the server is down, it is given back.")) ||
    vacationText(game) ||
    lastEventText(game) ||
    (countdownText(game) ? "" : stopText(game) || tipText(game, isZoomed));
  return [html("h2", {}, headingText(game)), ...(line ? [html("p", {}, line)] : [])];
}

/**
 * Returns the line that counts down to an abort or to a claim, or "" if there is none.
 * @param {LiveGame} game
 */
export function countdownText(game) {
  const { summary, end, time, stopped, isOffline } = game;
  if (end || stopped.length || isOffline || game.table.computer) return "";
  const leftMs = (summary.deadline ?? 0) - time.now();
  /** @type {(text: string, ms?: number) => string} */
  const counting = (text, ms = leftMs) => formatText(text, { time: formatDuration(ms) });
  const isUntimedAndLate = !game.table.time_control && leftMs < CLAIM_AFTER_MS;
  if (game.table.event && (summary.moves < 2 || isUntimedAndLate)) {
    return counting(gettext("Without a move, the game will be forfeited in %(time)s."));
  }
  // A paired opponent's absence may abort the game before the deadline does.
  const awayMs = time.now() - (opponentAwaySince(game) || Infinity);
  const toComeMs = game.timeToComeMs - awayMs;
  if (summary.moves < 2 && awayMs > MIN_ABSENCE_SHOWN_MS && toComeMs < leftMs) {
    const text = gettext("If your opponent does not come, the game is aborted in %(time)s.");
    return counting(text, toComeMs);
  }
  if (summary.moves === 0) {
    return counting(gettext("Without a first move, the game is aborted in %(time)s."));
  }
  if (summary.moves === 1 && summary.clock.running) {
    return counting(gettext("Without a reply, the game is aborted in %(time)s."));
  }
  const waitMs = msUntilClaim(game);
  if (waitMs > CLAIM_AFTER_MS - MIN_ABSENCE_SHOWN_MS) return "";
  if (waitMs <= 0) return gettext("Your opponent has left. You can claim the win.");
  return counting(gettext("Your opponent has left. You can claim the win in %(time)s."), waitMs);
}

/** @param {LiveGame} game */
function opponentAwaySince({ table, presence }) {
  return table.you && presence?.away_since[opponentOf(table.you)];
}

/**
 * Returns the time until the player may claim the win from an absent opponent, or Infinity if no
 * claim is coming.
 * @param {LiveGame} game
 * @returns {number}
 */
export function msUntilClaim(game) {
  const { table, summary, stopped, time } = game;
  const since = opponentAwaySince(game);
  const canClaim = since && table.time_control && !stopped.length && summary.moves >= 2;
  return canClaim ? since + CLAIM_AFTER_MS - time.now() : Infinity;
}

/**
 * Returns the offline warning with the commands that wait to be sent, or "" when online.
 * @param {LiveGame} game
 */
export function offlineText({ isOffline, pendingCommands }) {
  if (!isOffline) return "";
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
  const commands = pendingCommands.map(({ type }) => names[type]).join(", ");
  const queue = commands && formatText(gettext("Waiting to be sent: %(commands)s."), { commands });
  return `${gettext("No connection. Trying again…")} ${queue}`.trim();
}

/** @param {Presence | null} presence */
export function spectatorsContent(presence) {
  if (!presence?.watching) return [];
  const { watching, watchers, bots } = presence;
  const links = watchers.flatMap((nick) => [" ", playerLink(nick, bots.includes(nick))]);
  const others = watching - watchers.length;
  const rest = others ? ` ${watchers.length ? "+" : ""}${others}` : "";
  return [html("span", {}, gettext("Watching:"), ...links, rest)];
}

/** @param {LiveGame} game */
function headingText({ summary: { turn }, table, isOffline, pendingMove }) {
  if (isOffline && pendingMove) return gettext("Sending your move…");
  if (turn === table.you) return gettext("Your turn");
  return turn === "red" ? gettext("Red to move") : gettext("Blue to move");
}

/** @param {LiveGame} game */
function vacationText({ pausedUntil, table, time }) {
  const away = COLOURS.filter((colour) => pausedUntil[colour] > time.now());
  const colour = away.find((each) => each !== table.you) ?? away[0];
  if (!colour) return "";
  const texts = {
    blue: gettext("Blue is on vacation until %(moment)s."),
    red: gettext("Red is on vacation until %(moment)s."),
  };
  return formatText(texts[colour], { moment: formatMoment(pausedUntil[colour]) });
}

/** @param {LiveGame} game */
function stopText({ stopped: [stopper], table, summary, isCorrespondence }) {
  if (!stopper) return "";
  if (isCorrespondence)
    return gettext("STOP was pressed. The other player has one move's time for all their dots.");
  return summary.turn === table.you
    ? gettext("Your opponent pressed STOP. You have four minutes for any number of dots.")
    : formatText(gettext("%(colour)s pressed STOP. The other player has four minutes."), {
        colour: colourName(stopper),
      });
}

/**
 * @param {LiveGame} game
 * @param {boolean} isZoomed
 */
function tipText({ table: { you, variant } }, isZoomed) {
  if (isZoomed && needsTip("drag")) return gettext("Drag the board to see the rest of it.");
  if (!you)
    return needsTip("variation") ? gettext("Place a dot to try a variation of your own.") : "";
  if (variant !== "territory" || preferences.closesEverything || !needsTip("capture")) return "";
  return gettext("To capture, pick an enemy dot or draw a ring. Then place your dot.");
}

/** @param {LiveGame} game */
function lastEventText({ events, table, isCorrespondence }) {
  const last = events.at(-1);
  if (last?.kind === "downtime" && !isCorrespondence) {
    return last.clock.running
      ? gettext("The server was down. The time was given back.")
      : gettext("The server was down. The game goes on.");
  }
  if (last?.kind === "takeback") return gettext("The move was taken back.");
  if (last?.kind === "gift") {
    const gift = { colour: colourName(opponentOf(last.colour)), seconds: last.time_given / 1000 };
    return formatText(gettext("%(colour)s was given %(seconds)s s."), gift);
  }
  if ((last?.kind !== "decline" && last?.kind !== "withdrawal") || last.colour === table.you) {
    return "";
  }
  const text =
    last.kind === "decline"
      ? gettext("%(colour)s declined the offer.")
      : gettext("%(colour)s withdrew the offer.");
  return formatText(text, { colour: colourName(last.colour) });
}
