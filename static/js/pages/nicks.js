// Marks each nick on the page as online or not, and opens a player's card when theirs is pressed.

import { findAll } from "../lib/dom.js";

const NICK = "[data-player]";
const MAX_NICKS = 400;
const DEBOUNCE_MS = 200;

/** @type {Set<string | undefined> | undefined} unknown until the server has answered */
let online;
let asked = "";
let timer = 0;
/** @type {((request: object) => void) | undefined} */
let send;

/** @param {(request: object) => void} transmit sends on a socket that has just opened */
export function askAboutNicks(transmit) {
  [send, asked] = [transmit, ""];
  ask();
}

/** @param {OnlineNicks} message */
export function showOnline({ nicks }) {
  online = new Set(nicks);
  mark();
}

function ask() {
  const nicks = [...new Set(findAll(NICK).map((each) => each.dataset.player))].slice(0, MAX_NICKS);
  if (`${nicks.sort()}` === asked) return;
  asked = `${nicks}`;
  send?.({ type: "nicks", id: "nicks", nicks });
}

function mark() {
  for (const element of online ? findAll(NICK) : []) {
    const isOnline = element.classList.toggle("online", online?.has(element.dataset.player));
    element.title = isOnline ? gettext("Online") : "";
  }
}

/** @param {Node} node */
function hasNick(node) {
  return node instanceof Element && (node.matches(NICK) || node.querySelector(NICK));
}

new MutationObserver((changes) => {
  if (!changes.some((each) => each.attributeName || [...each.addedNodes].some(hasNick))) return;
  mark();
  clearTimeout(timer);
  timer = setTimeout(ask, DEBOUNCE_MS);
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-player"] });

document.addEventListener("click", (event) => {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  const nick = target instanceof Element && target.closest(NICK)?.getAttribute("data-player");
  if (!nick || ctrlKey || metaKey || shiftKey) return;
  event.preventDefault();
  // Fetched at the first press, since most visits never need it.
  import("./card.js").then(({ showCard }) => showCard(nick));
});
