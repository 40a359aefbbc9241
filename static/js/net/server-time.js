const SAMPLES_KEPT = 4;

/** The server's time. It never reads the computer's own clock, which may be minutes wrong. */
export class ServerTime {
  #offset;
  /** @type {{offset: number, roundTrip: number}[]} */
  #samples = [];

  /** @param {number} atPageLoad the server's time when it wrote this page */
  constructor(atPageLoad) {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    this.#offset = atPageLoad - (load?.responseStart || performance.now());
  }

  now() {
    return performance.now() + this.#offset;
  }

  /**
   * Trusts the quickest recent round trip, which has the least room for error.
   * @param {number} serverNow
   * @param {number} roundTrip
   */
  adjust(serverNow, roundTrip) {
    const sample = { offset: serverNow + roundTrip / 2 - performance.now(), roundTrip };
    // Samples that this one contradicts date from before the computer slept.
    const agreeing = this.#samples.filter(
      (older) => Math.abs(older.offset - sample.offset) <= older.roundTrip + roundTrip,
    );
    this.#samples = [...agreeing, sample].slice(-SAMPLES_KEPT);
    this.#offset = this.#samples.reduce((a, b) => (b.roundTrip < a.roundTrip ? b : a)).offset;
  }
}
