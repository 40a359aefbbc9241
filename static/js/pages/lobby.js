import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, pageData } from "../lib/dom.js";
import { followLobby, goTo, showNotices } from "./lobby-feed.js";

const SECTIONS = /** @type {const} */ (["mine", "settings", "invitations", "games", "players"]);

const lobby = find("#lobby");
/** @type {string[]} */
const gamesKnown = pageData("own-games");

function markOwnRows() {
  for (const row of findAll(`[data-user="${lobby.dataset.me}"]`, lobby)) row.classList.add("own");
}

/**
 * @param {HTMLElement} section
 * @param {string} markup
 */
function redraw(section, markup) {
  /** @param {Element | null} control */
  const aimOf = (control) =>
    control?.getAttribute("href") ??
    control?.getAttribute("value") ??
    control?.getAttribute("formaction");
  const focused = section.contains(document.activeElement) ? document.activeElement : null;
  section.innerHTML = markup;
  if (!focused) return;
  findAll(focused.tagName, section)
    .find((control) => aimOf(control) === aimOf(focused))
    ?.focus();
}

markOwnRows();
const chat = new ChatBox(find("#chat"), (command) => connection.ask(command));
const connection = followLobby({
  opened: () => chat.opened(),
  message: (news) => {
    chat.receive(news);
    for (const name of SECTIONS) {
      const markup = news[name];
      if (markup !== undefined) redraw(find(`[data-section=${name}]`), markup);
    }
    markOwnRows();
    // The lobby's own lists show the other kinds.
    if (news.notices) showNotices(news.notices.filter(({ kind }) => kind === "declined"));
    const started = news.own_games?.find((url) => !gamesKnown.includes(url));
    if (started) goTo(started);
  },
  trouble: (isTroubled) => {
    find("#connection").hidden = !isTroubled;
  },
});
