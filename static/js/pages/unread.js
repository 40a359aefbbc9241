import { findAll, setText } from "../lib/dom.js";
import { fetchPage, post } from "../lib/http.js";

const RECHECK_MS = 2000;

// From the page, since a visit may be over before the socket has said anything.
let hasUnreadHere = findAll("#unread-count").some((count) => count.dataset.here !== "0");
let timer = 0;

/**
 * Keeps the unread count and the inbox fresh, and marks notifications about this page as read.
 * @param {Partial<OwnView>} update
 */
export function updateUnread({ unread, unread_here }) {
  if (unread !== undefined) {
    for (const count of findAll("#unread-count")) setText(count, unread ? `${unread}` : "");
    for (const list of findAll("#inbox")) if (list.dataset.unread !== `${unread}`) refresh(list);
  }
  if (unread_here === undefined) return;
  hasUnreadHere = unread_here > 0;
  markReadIfSeen();
}

/** A notification that is read is never pushed, so this is what keeps a watched table quiet. */
function markReadIfSeen() {
  clearTimeout(timer);
  if (!hasUnreadHere || document.hidden) return;
  // Again until the count has fallen, since a post may fail, and a new one may keep it as it was.
  timer = setTimeout(markReadIfSeen, RECHECK_MS);
  post("/inbox/read/", { url: location.pathname }).catch(() => {});
}

/** @param {HTMLElement} list */
async function refresh(list) {
  const fresh = (await fetchPage(location.href)).querySelector("#inbox");
  if (fresh) list.replaceWith(fresh);
}

document.addEventListener("visibilitychange", markReadIfSeen);
markReadIfSeen();
