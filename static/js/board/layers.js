import { COLOURS, opponentOf, pointsIn } from "../lib/notation.js";

/**
 * What one turn, or the set-up, adds to a board.
 * @typedef {object} Layer
 * @property {{point: Point, colour: Colour}[]} dots
 * @property {Realm[]} realms
 * @property {Point} [move] the dot to mark while this is the top layer
 * @property {number} [number] the move's number
 * @property {boolean} [isVariation] whether its dots must not look like those of the game
 */

/**
 * @param {ByColour<string>} setUp
 * @param {Realm[]} [realms]
 * @returns {Layer}
 */
export function setUpLayer(setUp, realms = []) {
  const dots = COLOURS.flatMap((colour) => dotsOf(colour, setUp[colour]));
  return { dots, realms };
}

/**
 * @param {TurnDetails} turn
 * @param {number} [number]
 * @returns {Layer}
 */
export function turnLayer(turn, number) {
  return turn.kind === "move"
    ? { dots: dotsOf(turn.colour, turn.dot), realms: turn.realms, move: turn.dot, number }
    : { dots: dotsOf(opponentOf(turn.colour), turn.dots), realms: turn.realms };
}

/**
 * @param {Colour} colour
 * @param {string} points
 */
function dotsOf(colour, points) {
  return pointsIn(points).map((point) => ({ point, colour }));
}
