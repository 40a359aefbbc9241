import { placeOf, pointAt, pointsIn } from "../lib/notation.js";

/**
 * The points strictly inside a ring, found by pairing the steps that cross each row.
 * @param {string} ring
 * @returns {Point[]}
 */
export function pointsInside(ring) {
  const dots = pointsIn(ring);
  const places = dots.map(placeOf);
  /** @type {Map<number, number[]>} */
  const crossings = new Map();
  places.forEach((to, index) => {
    const from = places[index - 1];
    if (!from || from.y === to.y) return;
    const { x, y } = from.y < to.y ? from : to;
    crossings.set(y, [...(crossings.get(y) ?? []), x]);
  });
  const onRing = new Set(dots);
  const inside = [];
  for (const [y, columns] of crossings) {
    columns.sort((a, b) => a - b);
    for (let pair = 0; pair < columns.length; pair += 2) {
      const [left = 0, right = 0] = columns.slice(pair, pair + 2);
      for (let x = left + 1; x < right; x++) inside.push(pointAt(x, y));
    }
  }
  return inside.filter((point) => !onRing.has(point));
}

/**
 * @param {Point} one
 * @param {Point} other
 */
export function areNeighbours(one, other) {
  const [a, b] = [placeOf(one), placeOf(other)];
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) === 1;
}

/**
 * The `points` attribute of a polygon or a polyline.
 * @param {string} chain
 */
export function corners(chain) {
  return pointsIn(chain)
    .map(placeOf)
    .map(({ x, y }) => `${x},${y}`)
    .join(" ");
}
