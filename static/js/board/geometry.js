import { coordsOf, pointAt, pointsIn } from "../lib/notation.js";

/**
 * Returns the points strictly inside a ring, by pairing the edges that cross each row.
 * @param {string} ring
 * @returns {Point[]}
 */
export function pointsInside(ring) {
  const dots = pointsIn(ring);
  const coords = dots.map(coordsOf);
  /** @type {Map<number, number[]>} */
  const crossings = new Map();
  coords.forEach((to, index) => {
    const from = coords[index - 1];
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
  const [a, b] = [coordsOf(one), coordsOf(other)];
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) === 1;
}

/**
 * Returns the `points` attribute of an SVG polygon or polyline through a chain of points.
 * @param {string} chain
 */
export function svgPoints(chain) {
  return pointsIn(chain)
    .map(coordsOf)
    .map(({ x, y }) => `${x},${y}`)
    .join(" ");
}
