/**
 * Returns random 32-bit numbers joined by dashes. `crypto.randomUUID` is missing on plain HTTP, as
 * on a home network.
 * @param {number} count
 */
export function randomId(count) {
  return crypto.getRandomValues(new Uint32Array(count)).join("-");
}
