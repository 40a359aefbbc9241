import { find, html } from "../lib/dom.js";
import { notify, setTitleAlert } from "../lib/notifications.js";
import { playSound } from "../lib/sounds.js";

const STORAGE_KEY = "closed-notices";

/** @type {Set<string>} what this tab shows no more, for as long as the server still sends it */
let closed = new Set(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]"));
/** @type {Set<string> | undefined} */
let seen;

/**
 * Shows what waits for the player as banners at the top of the page, which can be closed.
 * @param {Notice[]} notices
 */
export function showNotices(notices) {
  // What was already waiting when the page opened raises no alert.
  for (const { kind, url, text } of notices.filter((notice) => seen && !seen.has(keyOf(notice)))) {
    if (kind === "invitation" || kind === "begun") playSound("invitation");
    notify(text, url);
  }
  seen = new Set(notices.map(keyOf));
  setTitleAlert("lobby", notices[0]?.text ?? "");

  closed = new Set(notices.map(keyOf).filter((key) => closed.has(key)));
  // A declined invitation asks for nothing, so it is told on one page and follows to no other.
  const told = notices.filter(({ kind }) => kind === "declined").map(keyOf);
  const remember = () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...closed, ...told]));
  const banners = notices
    .filter((notice) => !closed.has(keyOf(notice)))
    .map((notice) => {
      const close = html("button", { className: "close", ariaLabel: gettext("Close") }, "×");
      const banner = html("div", {}, html("a", { href: notice.url }, notice.text), close);
      close.addEventListener("click", () => {
        closed.add(keyOf(notice));
        remember();
        banner.remove();
      });
      return banner;
    });
  remember();
  find("#notices").replaceChildren(...banners);
}

/** @param {Notice} notice */
function keyOf({ kind, url }) {
  return `${kind} ${url}`;
}
