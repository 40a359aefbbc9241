import { svg } from "../lib/dom.js";
import { coordsOf } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { svgPoints } from "./geometry.js";

/**
 * A temporary shape drawn over the position. `style` holds its CSS classes.
 * @typedef {{style: string} & (
 *   {point: Point, text?: string} | {ring: string} | {path: string} | {d: string}
 * )} Mark
 */

/** @type {Record<string, number>} by the player's choice of size, in squares */
const DOT_RADII = { small: 0.2, medium: 0.27, large: 0.33 };

/** @param {Mark} mark */
export function drawMark(mark) {
  const { style } = mark;
  if ("ring" in mark) return svg("polygon", { class: style, points: svgPoints(mark.ring) });
  if ("path" in mark) return svg("polyline", { class: style, points: svgPoints(mark.path) });
  if ("d" in mark) return svg("path", { class: style, d: mark.d });
  const { point, text } = mark;
  const { x, y } = coordsOf(point);
  if (text) {
    const parts = [svg("circle", { cx: x, cy: y, r: 0.4 }), svg("text", { x, y }, text)];
    return svg("g", { class: `${style} labelled`, "data-point": point }, ...parts);
  }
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
