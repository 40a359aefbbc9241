import { pointsIn } from "../lib/notation.js";

/** @import { Layer } from "../board/layers.js" */
/** @import { TreeNode } from "./tree.js" */

/** @type {{setUp?: TreeNode, layers: Layer[]}} reused, since the board redraws any new layer */
let cache = { layers: [] };

/**
 * Returns the layers of the last position of a path. A board only adds layers, so what a set-up
 * takes away is left out of the layers beneath it.
 * @param {TreeNode[]} path
 * @returns {Layer[]}
 */
export function layersOf(path) {
  const end = path.findLastIndex(({ step }) => step.kind === "set-up") + 1;
  const setUp = path[end - 1];
  if (setUp !== cache.setUp) cache = { setUp, layers: survivingLayers(path.slice(0, end)) };
  return [...cache.layers, ...path.slice(end).map((node) => node.layer)];
}

/**
 * Returns a path's layers without the dots that later set-ups replace. The path ends with a set-up,
 * whose layer holds all the realms.
 * @param {TreeNode[]} path
 */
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
