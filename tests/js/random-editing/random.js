/** A seeded source of choices, by Mulberry32. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  #next() {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability) {
    return this.#next() < probability;
  }

  below(limit) {
    return Math.floor(this.#next() * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** @param weights whole numbers, by name */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([name, count]) => Array(count).fill(name)));
  }
}
