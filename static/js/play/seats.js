import { find, findAll, setText } from "../lib/dom.js";
import { formatClock, formatSigned, markedNick } from "../lib/format.js";
import { COLOURS } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { profileUrl } from "../lib/urls.js";

/**
 * @param {Pick<Summary, "turn" | "score">} summary
 * @param {Presence | null} presence
 */
export function showSeats({ turn, score }, presence) {
  for (const colour of COLOURS) {
    const seat = find(`#seat-${colour}`);
    seat.classList.toggle("to-move", turn === colour);
    setText(find(".captured", seat), `${score[colour]}`);
    for (const tag of findAll(".away", seat)) tag.hidden = !presence || presence[colour];
  }
}

/**
 * @param {Clock} clock
 * @param {number} now the server's time
 * @param {boolean} [hasDelay] false where a clock that has yet to start is paused for a vacation
 */
export function showClocks(clock, now, hasDelay = true) {
  for (const colour of COLOURS) {
    const seat = find(`#seat-${colour}`);
    const storedMs = clock[colour];
    const elapsedMs = clock.running === colour ? now - clock.starts_at : 0;
    const remainingMs = storedMs === null ? null : storedMs - Math.max(0, elapsedMs);
    const delaySeconds = Math.round(-elapsedMs / 1000);
    const clockElement = find(".clock", seat);
    const text = remainingMs === null ? "" : formatClock(remainingMs);
    setText(clockElement, text);
    clockElement.classList.toggle("in-words", text.includes(" "));
    clockElement.classList.toggle("low", (remainingMs ?? Infinity) < preferences.lowTimeMs);
    setText(find(".delay", seat), hasDelay && delaySeconds > 0 ? `+${delaySeconds}` : "");
  }
}

/** @param {EndEvent["ratings"]} ratings */
export function showRatingChanges(ratings) {
  for (const colour of COLOURS) {
    const { before, after } = ratings?.[colour] ?? {};
    if (before === undefined || after === undefined) continue;
    // Another game may have changed the rating since the page was loaded.
    const shown = find(`#seat-${colour} .before`);
    setText(shown, (shown.textContent ?? "").replace(/-?\d+/, `${before}`));
    setText(find(`#seat-${colour} .change`), formatSigned(after - before));
  }
}

/**
 * Updates the nicks, and returns both. During a game, a guest may sign up, and staff may rename a
 * player.
 * @param {Presence} presence
 */
export function showNicks({ nicks, bots }) {
  return COLOURS.map((colour) => {
    const [name, nick] = [find(`#seat-${colour} .side`), nicks[colour]];
    if (nick) setText(name, markedNick(nick, bots.includes(nick)));
    // A pupil and an outsider have no link to each other.
    if (nick && name.matches("a")) {
      name.setAttribute("href", profileUrl(nick));
      if (name.dataset.player !== nick) name.dataset.player = nick;
    }
    return name.textContent;
  });
}
