// Short texts that the study board and an embed share.

import { formatPoint } from "../lib/format.js";

const FORMAT = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false });

/**
 * Formats a score for the page's language. A komi can make it fractional.
 * @param {number} number
 */
export function formatNumber(number) {
  return FORMAT.format(number);
}

/** @param {StepJson} step */
export function labelOf(step) {
  if (step.kind === "set-up") return gettext("Set-up");
  if (step.kind !== "move") return step.kind ? "STOP" : "…";
  return formatPoint(step.dot);
}
