import { findAll } from "./dom.js";

/**
 * Opens a socket that the game does not need. At a table that was served ahead of a queue of other
 * players, it waits as long as the server has asked, so that they reach their tables first.
 * @param {() => void} open
 */
export function afterCrowd(open) {
  const ms = Number(findAll("[data-crowd-ms]")[0]?.dataset.crowdMs);
  if (ms) setTimeout(open, ms);
  else open();
}
