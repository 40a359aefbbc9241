import { svg } from "../lib/dom.js";
import { coordsOf } from "../lib/notation.js";
import { svgPoints } from "./geometry.js";

/**
 * A temporary shape drawn over the position. `style` holds its CSS classes.
 * @typedef {{style: string} & ({point: Point, text?: string} | {ring: string} | {path: string})} Mark
 */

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
  return svg("circle", { class: style, cx: x, cy: y, r: radiusOf(style), "data-point": point });
}

/**
 * Returns a circle's radius in squares. It is not set in CSS, where older Safari ignores `r`.
 * @param {string} style
 */
function radiusOf(style) {
  if (style.startsWith("dot red")) return 0.18;
  if (style.startsWith("dot")) return 0.26;
  return style === "completing" ? 0.2 : 0.44;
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
