/**
 * @param {string} template with places such as %(nick)s
 * @param {Record<string, string | number>} values
 */
export function fill(template, values) {
  return interpolate(template, values, true);
}

/** @param {Colour} colour */
export function colourName(colour) {
  return colour === "blue" ? gettext("Blue") : gettext("Red");
}

/** @param {number} lead Blue's */
export function resultOfLead(lead) {
  if (lead === 0) return gettext("Draw");
  const margin = Math.abs(lead);
  return fill(
    ngettext("%(winner)s wins by %(margin)s dot", "%(winner)s wins by %(margin)s dots", margin),
    { winner: colourName(lead > 0 ? "blue" : "red"), margin },
  );
}

/** @param {Outcome} end */
export function resultOf({ winner, margin, ending }) {
  if (ending === "aborted") return gettext("Aborted");
  if (winner && !margin) return fill(gettext("%(winner)s wins"), { winner: colourName(winner) });
  return resultOfLead(winner === "red" ? -margin : margin);
}

/**
 * Rounded down, so that a clock never promises more than there is.
 * @param {number} milliseconds
 */
export function wholeSeconds(milliseconds) {
  const seconds = Math.floor(Math.max(0, milliseconds) / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/**
 * With tenths in the last ten seconds.
 * @param {number} milliseconds
 */
export function clockFace(milliseconds) {
  const tenths = Math.floor(Math.max(0, milliseconds) / 100);
  const face = wholeSeconds(milliseconds);
  return tenths < 100 ? `${face}.${tenths % 10}` : face;
}

/** @param {number} number */
export function signed(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(Math.round(number))}`;
}
