import { coordsOf, pointAt, pointsIn } from "../lib/notation.js";

/**
 * Returns the points strictly inside a ring: those with an odd number of its edges to their left.
 * @param {string} ring
 * @returns {Point[]}
 */
export function pointsInside(ring) {
  const dots = pointsIn(ring);
  const coords = dots.map(coordsOf);
  const right = Math.max(...coords.map(({ x }) => x));
  const inside = new Set();
  coords.forEach((to, index) => {
    const from = coords[index - 1];
    if (!from || from.y === to.y) return;
    const top = from.y < to.y ? from : to;
    for (let x = top.x + 1; x < right; x++) {
      const point = pointAt(x, top.y);
      if (!inside.delete(point)) inside.add(point);
    }
  });
  return [...inside].filter((point) => !dots.includes(point));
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
