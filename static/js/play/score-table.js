import { html } from "../lib/dom.js";
import { colourName } from "../lib/format.js";
import { COLOURS } from "../lib/notation.js";

/**
 * Returns a small table with a column for each side.
 * @param {[string, ByColour<number>][]} rows
 */
export function scoreTable(rows) {
  const sides = COLOURS.map((colour) =>
    html("th", { scope: "col" }, html("span", { className: `side ${colour}` }, colourName(colour))),
  );
  const lines = rows.map(([label, values]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      ...COLOURS.map((colour) => html("td", {}, `${values[colour]}`)),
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
 * Returns the table of a count, and a note on what pools are worth.
 * @param {Count} count
 * @param {number} [komi] what a record adds to Red's total
 */
export function countTable(count, komi = 0) {
  const { blue, red } = count.totals;
  /** @type {[string, ByColour<number>][]} */
  const komiRows = komi ? [[gettext("Komi"), { blue: 0, red: komi }]] : [];
  const notes = [gettext("Two free points in a pool are worth one dot.")];
  if ((count.pool_points.blue + count.pool_points.red) % 2) {
    notes.push(gettext("The odd one goes against whoever would run out of neutral points first."));
  }
  return [
    scoreTable([
      [gettext("Dots taken"), count.score],
      [gettext("Free points in pools"), count.pool_points],
      ...komiRows,
      [gettext("Total"), { blue, red: red + komi }],
    ]),
    html("p", { className: "help" }, notes.join(" ")),
  ];
}

/**
 * Returns the marks that outline the realms.
 * @param {Realm[]} realms
 * @returns {import("../board/shapes.js").Mark[]}
 */
export function ringMarks(realms) {
  return realms.map(({ owner, ring }) => ({ ring, style: `ring ${owner}` }));
}
