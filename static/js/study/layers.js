import { pointsIn } from "../lib/notation.js";

/** @import { Layer } from "../board/layers.js" */
/** @import { Node } from "./tree.js" */

/** @type {{setUp?: Node, layers: Layer[]}} kept, since the board redraws any layer that is new */
let latest = { layers: [] };

/**
 * What a board draws for the last position of a path. A board only adds layers, so what a set-up
 * takes away is left out of the layers beneath it.
 * @param {Node[]} path
 * @returns {Layer[]}
 */
export function layersOf(path) {
  const end = path.findLastIndex(({ step }) => step.kind === "set-up") + 1;
  const setUp = path[end - 1];
  if (setUp !== latest.setUp) latest = { setUp, layers: survivingLayers(path.slice(0, end)) };
  return [...latest.layers, ...path.slice(end).map((node) => node.layer)];
}

/** @param {Node[]} path ends with a set-up, whose layer has every realm that stands */
function survivingLayers(path) {
  /** @type {Set<Point>} */
  const replaced = new Set();
  const layers = [...path].reverse().map(({ step, layer }, depth) => {
    const dots = layer.dots.filter(({ point }) => !replaced.has(point));
    if (step.kind === "set-up") {
      for (const point of pointsIn(step.blue + step.red + step.empty)) replaced.add(point);
    }
    return { ...layer, dots, realms: depth ? [] : layer.realms };
  });
  return layers.reverse();
}
