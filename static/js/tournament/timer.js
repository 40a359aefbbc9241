import { findAll, setText } from "../lib/dom.js";
import { formatDuration } from "../lib/format.js";

/**
 * Writes the time left into each timer, which says when it ends or, while it stands, what is left.
 * @param {HTMLElement} root
 * @param {number} now by the server's clock
 */
export function showTimers(root, now) {
  for (const timer of findAll(".timer", root)) {
    const { endsAt, left } = timer.dataset;
    const leftMs = endsAt ? Number(endsAt) - now : Number(left);
    // Rounded up, so that 0:00 appears when the time is over and not a second sooner.
    setText(timer, formatDuration(Math.ceil(leftMs / 1000) * 1000));
    timer.classList.toggle("over", leftMs <= 0);
  }
}
