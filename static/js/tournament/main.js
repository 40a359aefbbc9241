// A tournament's page, or a pair's: its chat, its parts that change, and the way to the player's table.

import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, navigationTiming } from "../lib/dom.js";
import { goTo } from "../lib/go-to.js";
import { holdMoved } from "../lib/stray-presses.js";
import { Connection } from "../net/connection.js";

const FIELDS = "input:not([type=hidden])";

const { socket = "", address = "" } = find("#tournament").dataset;
/** @type {Map<string | undefined, string>} each part's markup as the server last sent it */
const drawn = new Map();

/**
 * Returns a part's markup without the tokens that are new in every answer.
 * @param {HTMLElement} part
 */
function keyOf(part) {
  return (
    part.dataset.refresh +
    part.innerHTML.replace(/name="(csrfmiddlewaretoken|form_id)" value="[^"]*"/g, "")
  );
}

/** @param {HTMLElement} field */
function isBeingFilledIn(field) {
  return field === document.activeElement || /** @type {HTMLInputElement} */ (field).value !== "";
}

/**
 * Redraws a part that has changed, with its tables scrolled as they were.
 * @param {HTMLElement} fresh
 */
function redraw(fresh) {
  const [name, key] = [fresh.dataset.live, keyOf(fresh)];
  const part = find(`[data-live=${name}]`);
  // What was typed, and why it was refused, stay for as long as the form is still offered.
  const isInUse = findAll(FIELDS, part).some(isBeingFilledIn);
  if (drawn.get(name) === key || (isInUse && fresh.querySelector(FIELDS))) return;
  drawn.set(name, key);
  const scrolled = findAll("[data-scrolls]", part).map((each) => each.scrollLeft);
  const focused =
    part.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  Object.assign(part.dataset, fresh.dataset);
  part.replaceChildren(...fresh.childNodes);
  for (const [index, each] of findAll("[data-scrolls]", part).entries())
    each.scrollLeft = scrolled[index] ?? 0;
  findAll("a", part)
    .find((link) => link.getAttribute("href") === focused)
    ?.focus({ preventScroll: true });
}

async function refresh() {
  const query = new URLSearchParams(location.search);
  query.set("live", "");
  const markup = document.hidden
    ? ""
    : await fetch(`${address}?${query}`)
        .then((response) => response.text())
        .catch(() => "");
  const parts = findAll("[data-live]", new DOMParser().parseFromString(markup, "text/html"));
  holdMoved("[data-live] button", () => parts.forEach(redraw));
  scheduleRefresh();
}

function scheduleRefresh() {
  const seconds = Number(find("[data-refresh]").dataset.refresh);
  if (seconds) setTimeout(refresh, seconds * 1000);
}

// Or Back, from a table, would lead straight to it again.
const cameBack = navigationTiming()?.type === "back_forward" && sessionStorage.getItem("sent-to");
const chat = new ChatBox(find("#chat"), (command) => connection.request(command));
const connection = new Connection(() => socket, {
  onOpen: () => chat.onOpen(),
  onMessage: (/** @type {{type: string, url?: string | null}} */ message) => {
    chat.receive(message);
    if (message.type !== "game" || !message.url || message.url === cameBack) return;
    sessionStorage.setItem("sent-to", message.url);
    goTo(message.url);
  },
  onOfflineChange: (isOffline) => {
    find("#connection").hidden = !isOffline;
  },
});

for (const part of findAll("[data-live]")) drawn.set(part.dataset.live, keyOf(part));
scheduleRefresh();
