import { find, findAll, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { clockFace, signed } from "../lib/words.js";

export const LOW_TIME = 10000;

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
 * @param {number} now the server's
 */
export function showClocks(clock, now) {
  for (const colour of COLOURS) {
    const seat = find(`#seat-${colour}`);
    const atRest = clock[colour];
    const sinceStart = clock.running === colour ? now - clock.starts_at : 0;
    const left = atRest === null ? null : atRest - Math.max(0, sinceStart);
    const delay = Math.round(-sinceStart / 1000);
    const face = find(".clock", seat);
    setText(face, left === null ? "" : clockFace(left));
    face.classList.toggle("low", left !== null && left < LOW_TIME);
    setText(find(".delay", seat), delay > 0 ? `+${delay}` : "");
  }
}

/** @param {EndDetails["ratings"]} ratings */
export function showRatingChanges(ratings) {
  for (const colour of COLOURS) {
    const { before, after } = ratings?.[colour] ?? {};
    if (before === undefined || after === undefined) continue;
    setText(find(`#seat-${colour} .change`), signed(after - before));
  }
}
