import { svg } from "../lib/dom.js";
import { colourName, formatText } from "../lib/format.js";
import { coordsOf, pointsIn } from "../lib/notation.js";
import { pointName } from "../play/screen-reader.js";

/** @import { Board } from "../board/board.js" */

/**
 * Each shape's SVG path around its point, in squares, wide enough to hold a dot.
 * @type {Record<Shape, string>}
 */
const SHAPE_PATHS = {
  triangle: "M0-.5 .45.3H-.45z",
  square: "M-.35-.35h.7v.7h-.7z",
  circle: "M-.36 0a.36.36 0 1 0 .72 0a.36.36 0 1 0-.72 0z",
  cross: "M-.33-.33l.66.66M.33-.33l-.66.66",
};

/** An arrow's measures in squares. It stops short of its points, so as not to hide what is on them. */
const ARROW = { gap: 0.28, markedGap: 0.48, minLength: 0.48, barbLength: 0.32, barbSpread: 0.22 };

/**
 * Draws a position's marks and labels over the dots that the board shows.
 * @param {Board} board
 * @param {StepMark[]} marks
 */
export function showAnnotations(board, marks = []) {
  const marked = new Set(marks.flatMap((mark) => ("to" in mark ? [] : [mark.point])));
  const arrows = marks.flatMap((mark) => {
    if (!("to" in mark)) return [];
    const attributes = { class: "mark arrow", "data-point": mark.point, "data-to": mark.to };
    return svg("g", attributes, ...strokesOf(arrowPath(mark.point, mark.to, marked)));
  });
  const shapes = marks.flatMap((mark) => {
    if ("to" in mark) return [];
    const { x, y } = coordsOf(mark.point);
    const attributes = { transform: `translate(${x} ${y})`, "data-point": mark.point };
    if ("shape" in mark) {
      const strokes = strokesOf(SHAPE_PATHS[mark.shape]);
      return svg("g", { class: `mark ${mark.shape}`, ...attributes }, ...strokes);
    }
    // A label covers its dot, and so takes the dot's colour.
    const style = `mark label ${board.dotAt(mark.point) ?? "free"}`;
    const size = [0.66, 0.52][[...mark.label].length - 1] ?? 0.42;
    const text = svg("text", { "font-size": size, "paint-order": "stroke" }, mark.label);
    return svg("g", { class: style, ...attributes }, svg("circle", { r: 0.4 }), text);
  });
  board.element.querySelector(".annotations")?.remove();
  board.element.append(svg("g", { class: "annotations" }, ...arrows, ...shapes));
}

/** @param {string} d an SVG path */
function strokesOf(d) {
  return [svg("path", { class: "halo", d }), svg("path", { d })];
}

/**
 * Returns the SVG path of an arrow between two different points.
 * @param {Point} tail
 * @param {Point} head
 * @param {Set<Point>} [marked] the points that have a shape or a label
 */
export function arrowPath(tail, head, marked) {
  const [from, to] = [coordsOf(tail), coordsOf(head)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [cos, sin] = [(to.x - from.x) / length, (to.y - from.y) / length];
  /** @type {(along: number, across?: number) => string} */
  const at = (along, across = 0) =>
    [from.x + along * cos - across * sin, from.y + along * sin + across * cos]
      .map((value) => value.toFixed(2))
      .join(" ");
  const { gap, markedGap, minLength, barbLength, barbSpread } = ARROW;
  const tip = length - (marked?.has(head) ? markedGap : gap);
  const start = Math.min(marked?.has(tail) ? markedGap : gap, tip - minLength);
  const barbs = [at(tip - barbLength, barbSpread), at(tip), at(tip - barbLength, -barbSpread)];
  return `M${at(start)}L${at(tip)}M${barbs.join("L")}`;
}

/**
 * Returns the screen reader's text for a set-up.
 * @param {SetUpStep} setUp
 */
export function describeSetUp(setUp) {
  const names = { blue: gettext("blue dot"), red: gettext("red dot"), empty: gettext("no dot") };
  const points = /** @type {const} */ (["blue", "red", "empty"]).flatMap((content) =>
    pointsIn(setUp[content]).map((point) => `${pointName(point)}: ${names[content]}.`),
  );
  const turn = formatText(gettext("%(colour)s to move"), { colour: colourName(setUp.to_move) });
  return [`${gettext("Set-up")}.`, `${turn}.`, ...points].join(" ");
}

/**
 * Returns the screen reader's text for a mark.
 * @param {StepMark} mark
 */
export function describeMark(mark) {
  if ("to" in mark) {
    const ends = { tail: pointName(mark.point), head: pointName(mark.to) };
    return formatText(gettext("Arrow from %(tail)s to %(head)s."), ends);
  }
  const names = {
    triangle: gettext("triangle"),
    square: gettext("square"),
    circle: gettext("circle"),
    cross: gettext("X mark"),
  };
  const name =
    "shape" in mark ? names[mark.shape] : formatText(gettext("label %(label)s"), { ...mark });
  return `${pointName(mark.point)}: ${name}.`;
}
