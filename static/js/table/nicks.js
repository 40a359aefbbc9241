import { find, setText } from "../lib/dom.js";
import { markedNick } from "../lib/format.js";
import { COLOURS } from "../lib/notation.js";
import { setPageTitle } from "../lib/notifications.js";
import { profileUrl } from "../lib/urls.js";

/**
 * Updates the nicks in the seats and the title. During a game, a guest may sign up, and staff may
 * rename a player.
 * @param {Presence} presence
 */
export function showNicks({ nicks, bots }) {
  const shown = COLOURS.map((colour) => {
    const [name, nick] = [find(`#seat-${colour} .side`), nicks[colour]];
    if (nick) {
      setText(name, markedNick(nick, bots.includes(nick)));
      name.setAttribute("href", profileUrl(nick));
    }
    return name.textContent;
  });
  setPageTitle(shown.join(" – "));
}
