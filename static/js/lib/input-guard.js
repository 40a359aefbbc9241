// A control that has just appeared, moved or changed its meaning takes no input for a moment.
// Loading this module guards the whole page: no control has to ask for it.

import {
  CONTROLS,
  contains,
  hasStayed,
  identityOf,
  labelOf,
  meansTheSame,
  measureControls,
  overlap,
} from "./places.js";

/** @import { Place } from "./places.js" */

/**
 * Where the pointer last was, and on what.
 * @typedef {object} Spot
 * @property {number} x
 * @property {number} y
 * @property {number} slopPx how far off the second half of a double click may land
 * @property {number} at
 * @property {unknown} [identity] of what was pressed there
 * @property {string} [linkText] if that was a link
 */

/** A little longer than the slowest double click. */
export const SETTLE_MS = 600;
/** A change that follows a press this closely is that press's own doing. */
const OWN_DOING_MS = 100;
/** A pointer that was in use this long before a page opened may still be aimed at the last page. */
const PAGE_CHANGE_MS = 3000;
const SLOP_PX = { mouse: 4, finger: 20 };
const BOARD = "[role=application]";
const TOGGLES = "input[type=checkbox], input[type=radio]";
const STORAGE_KEY = "last-pointer";
const NOWHERE = { x: -Infinity, y: -Infinity, slopPx: 0, at: -Infinity };

/** @type {Place[]} */
let places = [];
/** @type {Map<HTMLElement, {timer: number, ariaDisabled: string | null}>} */
const held = new Map();
/** @type {WeakMap<HTMLElement, {at: number, isNew: boolean, isLookalike: boolean}>} */
const changes = new WeakMap();
/** @type {Spot} the last press that was let through */
let press = NOWHERE;
/** @type {Spot} */
let pointer = NOWHERE;
let pressedAt = -Infinity;
let liftedAt = -Infinity;
/** When the page last acted on a press, which on a slow device is well after the press. */
let actedAt = -Infinity;
/** @type {{control: HTMLElement, at: number} | null} what a key last pressed */
let keyed = null;
let tabbedAt = -Infinity;
let isSecondHalf = false;

const observer = new MutationObserver((records) => {
  // What a script says of a held control is kept for when the wait is over.
  const written = records.filter(({ attributeName }) => attributeName === "aria-disabled");
  for (const control of new Set(written.map(({ target }) => /** @type {HTMLElement} */ (target)))) {
    const hold = held.get(control);
    if (!hold) continue;
    hold.ariaDisabled = control.getAttribute("aria-disabled");
    control.setAttribute("aria-disabled", "true");
    observer.takeRecords();
  }
  if (records.some(({ target }) => !(target instanceof SVGElement))) survey();
});

/** Compares the controls with what they were, and holds those that a press could mistake. */
function survey() {
  const now = performance.now();
  const earlier = places;
  /** @type {Map<unknown, Place[]>} */
  const known = new Map();
  for (const place of earlier) {
    known.set(place.identity, [...(known.get(place.identity) ?? []), place]);
  }
  places = measureControls();
  for (const place of places) {
    const same = (known.get(place.identity) ?? []).filter((each) => meansTheSame(each, place));
    const stayed = same.find((each) => hasStayed(each, place));
    if (stayed) {
      // Drawing a control again does not end its wait.
      const change = stayed.control !== place.control && changes.get(stayed.control);
      if (change) hold(place.control, change);
    } else if (isMistakable(place, same, earlier, now)) {
      const isNew = same.length === 0;
      const isLookalike =
        isNew && earlier.some((each) => each.label === place.label && overlap(each, place));
      hold(place.control, { at: now, isNew, isLookalike });
    }
  }
}

/**
 * @param {Place} place of a control that is new or has moved
 * @param {Place[]} same where it was before
 * @param {Place[]} earlier where all controls were
 * @param {number} now
 */
function isMistakable(place, same, earlier, now) {
  const { top, bottom } = place.onScreen;
  if (bottom < 0 || top > innerHeight) return false;
  const isPressedAgain = same.length > 0 && place.identity === press.identity;
  if (isPressedAgain && contains(place.onScreen, press, 0)) return false;
  if (now - actedAt > OWN_DOING_MS) return true;
  // The player asked for it, so it may be used at once, unless it lies where something else did.
  return (
    contains(place.onScreen, press, press.slopPx) ||
    earlier.some((each) => !same.includes(each) && overlap(each, place))
  );
}

/**
 * @param {HTMLElement} control
 * @param {{at: number, isNew: boolean, isLookalike: boolean}} change
 */
function hold(control, change) {
  const leftMs = change.at + SETTLE_MS - performance.now();
  if (leftMs <= 0) return;
  const before = held.get(control);
  const last = before && changes.get(control);
  changes.set(control, last?.isNew && !change.isNew ? { ...last, at: change.at } : change);
  clearTimeout(before?.timer);
  held.set(control, {
    timer: setTimeout(() => release(control), leftMs),
    ariaDisabled: before ? before.ariaDisabled : control.getAttribute("aria-disabled"),
  });
  control.setAttribute("aria-disabled", "true");
  control.toggleAttribute("data-settling", true);
  observer.takeRecords();
}

/** @param {HTMLElement} control */
function release(control) {
  const hold = held.get(control);
  if (!hold) return;
  clearTimeout(hold.timer);
  held.delete(control);
  if (hold.ariaDisabled === null) control.removeAttribute("aria-disabled");
  else control.setAttribute("aria-disabled", hold.ariaDisabled);
  control.removeAttribute("data-settling");
  observer.takeRecords();
}

/** Holds what a new page has brought to where the last press was. */
function holdUnderPress() {
  if (performance.now() - press.at > SETTLE_MS) return;
  for (const control of document.querySelectorAll(`${CONTROLS}, ${TOGGLES}`)) {
    if (!(control instanceof HTMLElement) || isWhatWasPressed(control)) continue;
    const box = (control.closest("label") ?? control).getBoundingClientRect();
    if (box.width && contains(box, press, 0) && !held.has(control)) {
      hold(control, { at: press.at, isNew: false, isLookalike: false });
    }
  }
}

/** @param {HTMLElement} control */
function isWhatWasPressed(control) {
  // Someone who pages through a list presses the same link on each page.
  const isSameLink = control instanceof HTMLAnchorElement && labelOf(control) === press.linkText;
  return isSameLink || identityOf(control) === press.identity;
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
function targetOf({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {PointerEvent} event
 * @returns {Spot}
 */
function spotOf({ clientX, clientY, pointerType, timeStamp }) {
  const slopPx = pointerType === "mouse" ? SLOP_PX.mouse : SLOP_PX.finger;
  return { x: clientX, y: clientY, slopPx, at: timeStamp };
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const control = targetOf(event, `${CONTROLS}, ${BOARD}`);
  const linkText = control instanceof HTMLAnchorElement ? labelOf(control) : undefined;
  pointer = { ...spotOf(event), linkText };
  pressedAt = event.timeStamp;
  const isRepeat =
    pressedAt - press.at < SETTLE_MS &&
    Math.hypot(pointer.x - press.x, pointer.y - press.y) <= press.slopPx;
  isSecondHalf = isRepeat && control !== null && !isWhatWasPressed(control);
  // A board acts on the pointer's own events, and not on clicks.
  if (isSecondHalf && control?.matches(BOARD)) event.stopImmediatePropagation();
  if (isSecondHalf || (isRepeat && !control)) return;
  press = { ...pointer, identity: control && identityOf(control) };
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = targetOf(event, `${CONTROLS}, ${TOGGLES}`);
  if (!control || !event.isTrusted) return;
  // A screen reader's click may come with no press before it.
  const isByPointer = event.detail > 0 && event.timeStamp - liftedAt < SETTLE_MS;
  const isStray = isByPointer
    ? isSecondHalf || pressedAt < (changes.get(control)?.at ?? -Infinity) + SETTLE_MS
    : isStrayKey(control, event.timeStamp);
  if (isStray) return swallow(event);
  if (!isByPointer) keyed = { control, at: event.timeStamp };
  release(control);
  actedAt = performance.now();
}

/**
 * A key is aimed at the focus, so it cannot miss a control that has only moved, nor one that the
 * player has since gone to, unless that has taken the place and the name of another.
 * @param {HTMLElement} control
 * @param {number} at
 */
function isStrayKey(control, at) {
  if (control !== document.activeElement) return false;
  // The first of two presses removed its button, and the page handed the focus to this one.
  const isHandedOn = keyed && !keyed.control.isConnected && tabbedAt < keyed.at;
  if (keyed && isHandedOn && at < keyed.at + SETTLE_MS) return true;
  const change = changes.get(control);
  if (!change?.isNew) return false;
  return at < change.at + SETTLE_MS && (change.isLookalike || tabbedAt < change.at);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Tab") tabbedAt = performance.now();
  const isPress = event.key === "Enter" || (event.key === " " && targetOf(event, BOARD));
  if (isPress && event.repeat && !targetOf(event, "textarea, [data-repeats]")) swallow(event);
}

function onArrival() {
  /** @type {Spot | null} */
  const last = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  sessionStorage.removeItem(STORAGE_KEY);
  if (!last || Date.now() - last.at > PAGE_CHANGE_MS) return;
  press = { ...last, at: performance.now() };
  holdUnderPress();
}

function onLeaving() {
  if (pointer === NOWHERE) return;
  const at = Date.now() - (performance.now() - pointer.at);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...pointer, at }));
}

/** @param {PointerEvent} event */
function onPointerMove(event) {
  pointer = { ...spotOf(event), linkText: pointer.linkText };
}

/** @param {PointerEvent} event */
function onPointerUp(event) {
  liftedAt = event.timeStamp;
  actedAt = performance.now();
}

const FIRST = { capture: true };
addEventListener("pointerdown", onPointerDown, FIRST);
addEventListener("pointermove", onPointerMove, FIRST);
addEventListener("pointerup", onPointerUp, FIRST);
addEventListener("click", onClick, FIRST);
addEventListener("keydown", onKeyDown, FIRST);
addEventListener("pagehide", onLeaving);
addEventListener("pageshow", ({ persisted }) => persisted && onArrival());
// What the page's scripts draw as they start is part of the page, and no change to it.
addEventListener("DOMContentLoaded", () => {
  places = measureControls();
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(document.body, everything);
  new ResizeObserver(survey).observe(document.body);
  if (press !== NOWHERE && pressedAt < 0) press.at = performance.now();
  holdUnderPress();
});
onArrival();
