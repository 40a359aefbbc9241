import { navigationTiming } from "../lib/dom.js";

const MAX_SAMPLES = 4;

/** Estimates the server's time without the computer's own clock, which may be minutes wrong. */
export class ServerTime {
  #offsetMs;
  /** @type {{offsetMs: number, roundTripMs: number}[]} */
  #samples = [];

  /** @param {number} atPageLoad the server's time when it wrote this page */
  constructor(atPageLoad) {
    this.#offsetMs = atPageLoad - (navigationTiming()?.responseStart || performance.now());
  }

  now() {
    return performance.now() + this.#offsetMs;
  }

  /**
   * Updates the estimate from a pong. The fastest recent round trip wins, since it has the least
   * room for error.
   * @param {number} serverNow
   * @param {number} roundTripMs
   */
  adjust(serverNow, roundTripMs) {
    const sample = { offsetMs: serverNow + roundTripMs / 2 - performance.now(), roundTripMs };
    // Samples that this one contradicts date from before the computer slept.
    const agreeing = this.#samples.filter(
      (older) => Math.abs(older.offsetMs - sample.offsetMs) <= older.roundTripMs + roundTripMs,
    );
    this.#samples = [...agreeing, sample].slice(-MAX_SAMPLES);
    this.#offsetMs = this.#samples.reduce((a, b) =>
      b.roundTripMs < a.roundTripMs ? b : a,
    ).offsetMs;
  }
}
