import { svg } from "../lib/dom.js";
import { coordsOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { svgPoints } from "./geometry.js";

/**
 * A temporary shape drawn over the position. `style` holds its CSS classes.
 * @typedef {{style: string} & ({point: Point, text?: string} | {ring: string} | {path: string})} Mark
 */

/** @type {Record<string, number>} by the player's choice of size, in squares */
const DOT_RADII = { small: 0.2, medium: 0.27, large: 0.33 };

/** @param {Mark} mark */
export function drawMark(mark) {
  if ("point" in mark) {
    return mark.text
      ? labelledCircle(mark.point, mark.style, mark.text)
      : circle(mark.point, mark.style);
  }
  if ("ring" in mark) return svg("polygon", { class: mark.style, points: svgPoints(mark.ring) });
  return svg("polyline", { class: mark.style, points: svgPoints(mark.path) });
}

/**
 * @param {Point} point
 * @param {string} style
 */
export function circle(point, style) {
  const { x, y } = coordsOf(point);
  return svg("circle", { class: style, cx: x, cy: y, ...sizeOf(style), "data-point": point });
}

/**
 * Returns a circle's size in squares. It is not set in CSS, where older Safari ignores `r`.
 * @param {string} style
 * @returns {Record<string, number>}
 */
function sizeOf(style) {
  if (!style.startsWith("dot")) return { r: style === "completing" ? 0.2 : 0.46 };
  // A dot is a thick outline round a core, which is of ink or, in a hollow dot, of paper.
  const r = ((DOT_RADII[preferences.dotSize] ?? 0) * 2) / 3;
  return { r, "stroke-width": r };
}

/**
 * @param {Point} point
 * @param {Colour} colour
 * @param {number} number
 */
export function numberedDot(point, colour, number) {
  return labelledCircle(point, `dot ${colour}`, `${number}`);
}

/**
 * @param {Point} point
 * @param {string} style
 * @param {string} text
 */
function labelledCircle(point, style, text) {
  const { x, y } = coordsOf(point);
  const parts = [svg("circle", { cx: x, cy: y, r: 0.4 }), svg("text", { x, y }, text)];
  return svg("g", { class: `${style} labelled`, "data-point": point }, ...parts);
}
