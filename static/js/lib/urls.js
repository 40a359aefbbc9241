import { html } from "./dom.js";
import { markedNick } from "./format.js";

/** @param {string} nick */
export function profileUrl(nick) {
  return `/players/${encodeURIComponent(nick)}/`;
}

/**
 * A nick that gives the player's card.
 * @param {string} nick
 * @param {boolean} isBot
 */
export function playerLink(nick, isBot, className = "nick") {
  const link = html("a", { className, href: profileUrl(nick) }, markedNick(nick, isBot));
  link.dataset.player = nick;
  return link;
}
