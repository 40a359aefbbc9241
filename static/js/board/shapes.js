import { svg } from "../lib/dom.js";
import { placeOf } from "../lib/notation.js";
import { corners } from "./geometry.js";

/**
 * Something drawn over the position for now. `style` is its CSS classes.
 * @typedef {{style: string} & ({point: Point, text?: string} | {ring: string} | {path: string})} Mark
 */

/** @param {Mark} mark */
export function drawMark(mark) {
  if ("point" in mark) {
    return mark.text ? labelled(mark.point, mark.style, mark.text) : circle(mark.point, mark.style);
  }
  if ("ring" in mark) return svg("polygon", { class: mark.style, points: corners(mark.ring) });
  return svg("polyline", { class: mark.style, points: corners(mark.path) });
}

/**
 * @param {Point} point
 * @param {string} style
 */
export function circle(point, style) {
  const { x, y } = placeOf(point);
  return svg("circle", { class: style, cx: x, cy: y, r: radiusOf(style), "data-point": point });
}

/**
 * Here and not in the style sheet, because older Safari ignores `r` in CSS.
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
export function numbered(point, colour, number) {
  return labelled(point, `dot ${colour}`, `${number}`);
}

/**
 * @param {Point} point
 * @param {string} style
 * @param {string} text
 */
function labelled(point, style, text) {
  const { x, y } = placeOf(point);
  const parts = [svg("circle", { cx: x, cy: y, r: 0.4 }), svg("text", { x, y }, text)];
  return svg("g", { class: `${style} labelled`, "data-point": point }, ...parts);
}
