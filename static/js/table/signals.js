import { callInTitle, notify } from "../lib/attention.js";
import { sound } from "../lib/sounds.js";
import { LOW_TIME } from "../play/seats.js";

/** @import { LiveGame } from "./live-game.js" */

let hasWarned = false;

/**
 * @param {LiveGame} game
 * @param {GameEvent} event
 */
export function signalEvent({ table }, event) {
  if (event.kind === "move" || event.kind === "stop") {
    sound(event.realms.length ? "capture" : "move");
    const isNowMine = event.turn === table.you && event.colour !== table.you;
    if (isNowMine) notify(gettext("Your turn"), location.pathname);
  }
  if (event.kind === "offer" && table.you && event.colour !== table.you) sound("invitation");
  if (event.kind === "end") sound("end");
}

/** @param {LiveGame} game */
export function signalTurn({ table: { you }, summary, time }) {
  const isMine = you !== null && summary.turn === you;
  callInTitle("table", isMine ? gettext("Your turn") : "");
  const isRunning = isMine && summary.clock.running === you;
  const isLow = isRunning && (summary.deadline ?? Infinity) - time.now() < LOW_TIME;
  if (isLow && !hasWarned) sound("lowTime");
  hasWarned = isLow;
}
