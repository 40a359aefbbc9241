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
export function placeOf(point) {
  return { x: LETTERS.indexOf(point.charAt(0)), y: LETTERS.indexOf(point.charAt(1)) };
}

/**
 * @param {string} text
 * @returns {Point[]}
 */
export function pointsIn(text) {
  return text.match(/../g) ?? [];
}
