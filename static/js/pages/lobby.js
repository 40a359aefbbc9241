import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, pageData } from "../lib/dom.js";
import { navigateTo, showNotices, subscribeToLobby } from "./lobby-feed.js";

const SECTIONS = /** @type {const} */ ([
  "mine",
  "settings",
  "invitations",
  "slow_invitations",
  "games",
  "players",
]);

const lobby = find("#lobby");
/** @type {string[]} */
const knownGames = pageData("own-games");

function markOwnRows() {
  for (const row of findAll(`[data-user="${lobby.dataset.me}"]`, lobby)) row.classList.add("own");
}

/**
 * Replaces a section's markup, and keeps the focus on the same control.
 * @param {HTMLElement} section
 * @param {string} markup
 */
function replaceSection(section, markup) {
  /** @param {Element | null} control */
  const keyOf = (control) =>
    control?.getAttribute("href") ??
    control?.getAttribute("value") ??
    control?.getAttribute("formaction");
  const focused = section.contains(document.activeElement) ? document.activeElement : null;
  section.innerHTML = markup;
  if (!focused) return;
  findAll(focused.tagName, section)
    .find((control) => keyOf(control) === keyOf(focused))
    ?.focus();
}

markOwnRows();
const chat = new ChatBox(find("#chat"), (command) => connection.request(command));
const connection = subscribeToLobby({
  onOpen: () => chat.onOpen(),
  onMessage: (update) => {
    chat.receive(update);
    for (const name of SECTIONS) {
      const markup = update[name];
      if (markup !== undefined) replaceSection(find(`[data-section=${name}]`), markup);
    }
    markOwnRows();
    // The lobby's own lists show the other kinds.
    if (update.notices) showNotices(update.notices.filter(({ kind }) => kind === "declined"));
    const started = update.own_games?.find((url) => !knownGames.includes(url));
    if (started) navigateTo(started);
  },
  onOfflineChange: (isOffline) => {
    find("#connection").hidden = !isOffline;
  },
});
