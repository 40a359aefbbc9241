/** @typedef {"capture" | "drag" | "keys" | "variation"} Tip a hint for beginners */

/**
 * Tells whether the player has yet to do what a tip explains, in this browser.
 * @param {Tip} tip
 */
export function needsTip(tip) {
  return localStorage.getItem(`tip:${tip}`) === null;
}

/** @param {Tip} tip */
export function retireTip(tip) {
  if (needsTip(tip)) localStorage.setItem(`tip:${tip}`, "used");
}
