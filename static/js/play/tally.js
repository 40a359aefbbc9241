import { html } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { colourName } from "../lib/words.js";

/**
 * A small table of figures for both sides.
 * @param {[string, ByColour<number>][]} rows
 */
export function tally(rows) {
  const sides = COLOURS.map((colour) =>
    html("th", { scope: "col" }, html("span", { className: `side ${colour}` }, colourName(colour))),
  );
  const lines = rows.map(([label, figures]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      ...COLOURS.map((colour) => html("td", {}, `${figures[colour]}`)),
    ),
  );
  return html(
    "table",
    { className: "score-table" },
    html("thead", {}, html("tr", {}, html("td", {}), ...sides)),
    html("tbody", {}, ...lines),
  );
}

/**
 * @param {Count} count
 * @param {number} [komi] what a record adds to Red's total
 */
export function countTally(count, komi = 0) {
  const { blue, red } = count.totals;
  /** @type {[string, ByColour<number>][]} */
  const komiRows = komi ? [[gettext("Komi"), { blue: 0, red: komi }]] : [];
  const worth = [gettext("Two free points in a pool are worth one dot.")];
  if ((count.pool_points.blue + count.pool_points.red) % 2) {
    worth.push(gettext("The odd one goes against whoever would run out of neutral points first."));
  }
  return [
    tally([
      [gettext("Dots taken"), count.score],
      [gettext("Free points in pools"), count.pool_points],
      ...komiRows,
      [gettext("Total"), { blue, red: red + komi }],
    ]),
    html("p", { className: "help" }, worth.join(" ")),
  ];
}

/**
 * @param {Realm[]} realms
 * @returns {import("../board/shapes.js").Mark[]}
 */
export function outlines(realms) {
  return realms.map(({ owner, ring }) => ({ ring, style: `ring ${owner}` }));
}
