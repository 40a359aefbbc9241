/**
 * Fills in a template's named placeholders, such as %(nick)s.
 * @param {string} template
 * @param {Record<string, string | number>} values
 */
export function formatText(template, values) {
  return interpolate(template, values, true);
}

/** @param {Colour} colour */
export function colourName(colour) {
  return colour === "blue" ? gettext("Blue") : gettext("Red");
}

/**
 * Returns the result in words for Blue's lead, which is negative if Red wins.
 * @param {number} lead
 */
export function formatResultOfLead(lead) {
  if (lead === 0) return gettext("Draw");
  const margin = Math.abs(lead);
  return formatText(
    ngettext("%(winner)s wins by %(margin)s dot", "%(winner)s wins by %(margin)s dots", margin),
    { winner: colourName(lead > 0 ? "blue" : "red"), margin },
  );
}

/** @param {Outcome} end */
export function formatResult({ winner, margin, ending }) {
  if (ending === "aborted") return gettext("Aborted");
  if (winner && !margin)
    return formatText(gettext("%(winner)s wins"), { winner: colourName(winner) });
  return formatResultOfLead(winner === "red" ? -margin : margin);
}

/**
 * Formats a duration as m:ss, rounded down so that a clock never shows more than is left.
 * @param {number} milliseconds
 */
export function formatDuration(milliseconds) {
  const seconds = Math.floor(Math.max(0, milliseconds) / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/**
 * Formats a clock's time as m:ss, with tenths in the last ten seconds.
 * @param {number} milliseconds
 */
export function formatClock(milliseconds) {
  const tenths = Math.floor(Math.max(0, milliseconds) / 100);
  const text = formatDuration(milliseconds);
  return tenths < 100 ? `${text}.${tenths % 10}` : text;
}

/** @param {number} number */
export function formatSigned(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(Math.round(number))}`;
}
