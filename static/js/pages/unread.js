import { findAll, setText } from "../lib/dom.js";
import { csrfToken, fetchPage } from "../lib/http.js";

const RECHECK_MS = 2000;

// From the page, since a visit may be over before the socket has said anything.
let hasUnreadHere = findAll("#unread-count").some((count) => count.dataset.here !== "0");
let wasSeen = false;
let timer = 0;
/** @type {((request: object) => void) | undefined} */
let send;

/**
 * Keeps the unread counts and their lists fresh, and marks notifications about this page as read.
 * @param {Partial<OwnView>} update
 * @param {(request: object) => void} reply sends on the socket that brought the update
 */
export function updateUnread({ unread, unread_here, unread_messages }, reply) {
  send = reply;
  showCount(unread, "#unread-count", "#inbox");
  showCount(unread_messages, "#unread-messages", "#conversations");
  if (unread_here === undefined) return;
  hasUnreadHere = unread_here > 0;
  wasSeen = false;
  markReadIfSeen();
}

/**
 * @param {number | undefined} count
 * @param {string} badge
 * @param {string} list is fetched again if it was drawn for another count
 */
function showCount(count, badge, list) {
  if (count === undefined) return;
  for (const each of findAll(badge)) setText(each, count ? `${count}` : "");
  for (const each of findAll(list)) if (each.dataset.unread !== `${count}`) refresh(each);
}

/** A notification that is read is never pushed, so this is what keeps a watched table quiet. */
function markReadIfSeen() {
  clearTimeout(timer);
  if (!hasUnreadHere || document.hidden) return;
  wasSeen = true;
  // Again until the count has fallen, since this may be lost, and a new one may keep it as it was.
  timer = setTimeout(markReadIfSeen, RECHECK_MS);
  send?.({ type: "page-read", id: "page-read" });
}

/** A post costs the server several times as much, so it is only for a visit too short for more. */
function markReadOnLeaving() {
  if (!wasSeen) return;
  const body = JSON.stringify({ url: location.pathname });
  const headers = { "X-CSRFToken": csrfToken() };
  fetch("/inbox/read/", { method: "POST", headers, body, keepalive: true }).catch(() => {});
}

/** @param {HTMLElement} list */
async function refresh(list) {
  const fresh = (await fetchPage(location.href)).getElementById(list.id);
  if (fresh) document.getElementById(list.id)?.replaceWith(fresh);
}

document.addEventListener("visibilitychange", markReadIfSeen);
addEventListener("pagehide", markReadOnLeaving);
markReadIfSeen();
