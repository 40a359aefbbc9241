// A tournament's page, or a pair's: its chat, its parts that change, and the way to the player's table.

import { find, findAll, navigationTiming } from "../lib/dom.js";
import { goTo } from "../lib/go-to.js";
import { fetchPage } from "../lib/http.js";
import { holdMoved } from "../lib/stray-presses.js";
import { joinRoom } from "../net/room.js";

const FIELDS = "input:not([type=hidden])";

const { address = "" } = find("#tournament").dataset;
/** @type {Map<string | undefined, string>} each part's markup as the server last sent it */
const drawn = new Map();
const shown = find("[data-version]").dataset;
let latestVersion = shown.version;
let isScheduled = false;

/**
 * Returns a part's markup without the tokens that are new in every answer.
 * @param {HTMLElement} part
 */
function keyOf(part) {
  return part.innerHTML.replace(/name="(csrfmiddlewaretoken|form_id)" value="[^"]*"/g, "");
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
  Object.assign(part.dataset, fresh.dataset);
  // What was typed, and why it was refused, stay for as long as the form is still offered.
  const isInUse = findAll(FIELDS, part).some(isBeingFilledIn);
  if (drawn.get(name) === key || (isInUse && fresh.querySelector(FIELDS))) return;
  drawn.set(name, key);
  const scrolled = findAll("[data-scrolls]", part).map((each) => each.scrollLeft);
  const focused =
    part.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  part.replaceChildren(...fresh.childNodes);
  for (const [index, each] of findAll("[data-scrolls]", part).entries())
    each.scrollLeft = scrolled[index] ?? 0;
  findAll("a", part)
    .find((link) => link.getAttribute("href") === focused)
    ?.focus({ preventScroll: true });
}

async function refresh() {
  // No message tells of a move, so a page that shows games keeps asking.
  const isStale = shown.version !== latestVersion || findAll("[data-follows-games]").length > 0;
  if (document.hidden || !isStale) {
    isScheduled = false;
    return;
  }
  const query = new URLSearchParams(location.search);
  query.set("live", "");
  const parts = findAll("[data-live]", await fetchPage(`${address}?${query}`));
  holdMoved("[data-live] button", () => parts.forEach(redraw));
  setTimeout(refresh, Number(shown.refresh) * 1000);
}

/** After a random delay, or all who hear of a change would ask at the same moment. */
function scheduleRefresh() {
  if (!isScheduled) setTimeout(refresh, Math.random() * Number(shown.refresh) * 1000);
  isScheduled = true;
}

// Or Back, from a table, would lead straight to it again.
const cameBack = navigationTiming()?.type === "back_forward" && sessionStorage.getItem("sent-to");

/** @param {TournamentMessage} message */
function onMessage(message) {
  if (message.type === "version") {
    latestVersion = message.version;
    scheduleRefresh();
  } else if (message.type === "game" && message.url && message.url !== cameBack) {
    sessionStorage.setItem("sent-to", message.url);
    goTo(message.url);
  }
}

for (const part of findAll("[data-live]")) drawn.set(part.dataset.live, keyOf(part));
joinRoom(`/ws${address}`, onMessage);
document.addEventListener("visibilitychange", scheduleRefresh);
