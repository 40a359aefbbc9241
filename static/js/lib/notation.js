const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** @type {Colour[]} */
export const COLOURS = ["blue", "red"];

/**
 * @param {Colour} colour
 * @returns {Colour}
 */
export function opponentOf(colour) {
  return colour === "blue" ? "red" : "blue";
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {Point}
 */
export function pointAt(x, y) {
  return LETTERS.charAt(x) + LETTERS.charAt(y);
}

/** @param {Point} point */
export function coordsOf(point) {
  return { x: LETTERS.indexOf(point.charAt(0)), y: LETTERS.indexOf(point.charAt(1)) };
}

/**
 * Splits a string of two-letter points into its points.
 * @param {string} text
 * @returns {Point[]}
 */
export function pointsIn(text) {
  return text.match(/../g) ?? [];
}

/**
 * Returns a move as it is written: its dot, then the mover's own rings, joined by full stops.
 * @param {{dot: Point, colour: Colour, realms: Realm[]}} move
 */
export function moveText({ dot, colour, realms }) {
  const rings = realms.filter(({ owner }) => owner === colour).map(({ ring }) => ring);
  return [dot, ...rings].join(".");
}
