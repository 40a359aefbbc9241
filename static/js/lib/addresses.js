/** @param {string} nick */
export function profileOf(nick) {
  return `/players/${encodeURIComponent(nick)}/`;
}
