import { colourName, formatText } from "../lib/format.js";
import { COLOURS, coordsOf, pointsIn } from "../lib/notation.js";

/** @import { Board } from "../board/board.js" */

/**
 * Returns a point's column and row in words.
 * @param {Point} point
 */
export function pointName(point) {
  const { x, y } = coordsOf(point);
  return formatText(gettext("column %(column)s, row %(row)s"), { column: x + 1, row: y + 1 });
}

/**
 * Returns the screen reader's text for what is on a point.
 * @param {Board} board
 * @param {Point} point
 * @param {Hints | null} hints
 */
export function describeContents(board, point, hints) {
  if (board.isFree(point)) {
    return hints?.completing[point] ? gettext("free, would complete a ring") : gettext("free");
  }
  const colour = board.dotAt(point);
  if (!colour) return gettext("inside a realm");
  const dot = colour === "blue" ? gettext("blue dot") : gettext("red dot");
  if (!board.liveDotAt(point)) return `${dot}, ${gettext("inside a realm")}`;
  const isClosable = hints?.closable.some(({ dots }) => pointsIn(dots).includes(point));
  return isClosable ? `${dot}, ${gettext("can be closed")}` : dot;
}

/**
 * Returns the screen reader's text for a turn, given the scores before and after it.
 * @param {TurnDetails} turn
 * @param {ByColour<number>} before
 * @param {ByColour<number>} after
 */
export function describeTurn(turn, before, after) {
  const colour = colourName(turn.colour);
  const move =
    turn.kind === "move"
      ? `${colour}: ${pointName(turn.dot)}.`
      : formatText(gettext("%(colour)s pressed STOP."), { colour });
  const captures = COLOURS.filter((side) => after[side] > before[side]).map((side) => {
    const dots = after[side] - before[side];
    const text = ngettext(
      "%(colour)s captures %(dots)s dot.",
      "%(colour)s captures %(dots)s dots.",
      dots,
    );
    return formatText(text, { colour: colourName(side), dots });
  });
  const score = formatText(gettext("Blue %(blue)s, Red %(red)s."), after);
  return [move, ...captures, ...(turn.realms.length ? [score] : [])].join(" ");
}
