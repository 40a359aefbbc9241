import { coordsOf } from "./notation.js";

/**
 * Fills in a template's named placeholders, such as %(nick)s.
 * @param {string} template
 * @param {Record<string, string | number>} values
 */
export function formatText(template, values) {
  return interpolate(template, values, true);
}

/**
 * Returns a point's column and row, as they are written wherever they can be seen.
 * @param {Point} point
 */
export function formatPoint(point) {
  const { x, y } = coordsOf(point);
  return `${x + 1}·${y + 1}`;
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
 * Formats a duration as m:ss, h:mm:ss, or days and hours. It rounds down, so that a clock never
 * shows more than is left.
 * @param {number} milliseconds
 */
export function formatDuration(milliseconds) {
  const seconds = Math.floor(Math.max(0, milliseconds) / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) {
    return formatText(gettext("%(days)s d %(hours)s h"), {
      days: Math.floor(hours / 24),
      hours: hours % 24,
    });
  }
  const parts = hours ? [hours, minutes % 60, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => `${part}`.padStart(index ? 2 : 1, "0")).join(":");
}

/**
 * Formats a day and an hour in the reader's language and time zone.
 * @param {number} timestamp
 */
export function formatMoment(timestamp) {
  const { lang, dataset } = document.documentElement;
  const parts = /** @type {const} */ ({
    day: "numeric",
    month: "long",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  // The day comes first, as on the server's pages.
  const locale = lang === "en" ? "en-GB" : lang;
  return new Date(timestamp).toLocaleString(locale, { ...parts, timeZone: dataset.zone });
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

/**
 * A nick as people are shown it, as `marked` in accounts/nicks.py gives it.
 * @param {string} nick
 * @param {boolean} isBot
 */
export function markedNick(nick, isBot) {
  return isBot ? `[BOT] ${nick}` : nick;
}
