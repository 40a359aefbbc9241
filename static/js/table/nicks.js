import { profileOf } from "../lib/addresses.js";
import { renameTab } from "../lib/attention.js";
import { find, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";

/**
 * During a game, a guest may sign up, and staff may rename a player.
 * @param {Presence["nicks"]} nicks
 */
export function showNicks(nicks) {
  const shown = COLOURS.map((colour) => {
    const [name, nick] = [find(`#seat-${colour} .side`), nicks[colour]];
    if (nick) {
      setText(name, nick);
      name.setAttribute("href", profileOf(nick));
    }
    return name.textContent;
  });
  renameTab(shown.join(" – "));
}
