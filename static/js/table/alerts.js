import { notify, setTitleAlert } from "../lib/notifications.js";
import { preferences } from "../lib/preferences.js";
import { playSound } from "../lib/sounds.js";

/** @import { LiveGame } from "./live-game.js" */

let hasWarnedOfLowTime = false;

/**
 * Plays an event's sound, and notifies the player if it is now their turn.
 * @param {LiveGame} game
 * @param {GameEvent} event
 */
export function alertOnEvent({ table }, event) {
  if (event.kind === "move" || event.kind === "stop") {
    const plain = event.colour === table.you ? "own_move" : "move";
    playSound(event.realms.length ? "capture" : plain);
    const isNowMine = event.turn === table.you && event.colour !== table.you;
    if (isNowMine) notify(gettext("Your turn"), location.pathname);
  }
  if (event.kind === "offer" && table.you && event.colour !== table.you) playSound("invitation");
  if (event.kind === "end") playSound("end");
}

/**
 * Shows the player's turn in the tab's title, and sounds a warning when time gets low.
 * @param {LiveGame} game
 */
export function alertOnTurn({ table: { you }, summary, time, isMyMove }) {
  setTitleAlert("table", isMyMove ? gettext("Your turn") : "");
  const isRunning = you !== null && summary.clock.running === you;
  const isLow = isRunning && (summary.deadline ?? Infinity) - time.now() < preferences.lowTimeMs;
  if (isLow && !hasWarnedOfLowTime) playSound("low_time");
  hasWarnedOfLowTime = isLow;
}
