/** @param {string} nick */
export function profileUrl(nick) {
  return `/players/${encodeURIComponent(nick)}/`;
}
