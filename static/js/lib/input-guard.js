// A control that has just appeared, moved or changed its meaning takes no input for a moment.
// Loading this module guards the whole page: no control has to ask for it.

import {
  CONTROLS,
  contains,
  hasSameAction,
  identityOf,
  isUnmoved,
  labelOf,
  measureControls,
  overlap,
} from "./control-layout.js";

/** @import { ControlSnapshot } from "./control-layout.js" */

/**
 * The pointer's position at one moment, and the control under it.
 * @typedef {object} PointerSample
 * @property {number} x
 * @property {number} y
 * @property {number} slopPx how far off the second click of a double click may land
 * @property {number} at
 * @property {unknown} [identity] identifies the control that was pressed
 * @property {string} [linkText] the pressed link's text
 */

/** How long a changed control ignores input: a little longer than the slowest double click. */
export const SETTLE_MS = 600;
/** A change this soon after a press counts as caused by that press. */
const CAUSED_BY_PRESS_MS = 100;
/** A pointer that was in use this long before a page opened may still be aimed at the last page. */
const PAGE_CHANGE_MS = 3000;
const SLOP_PX = { mouse: 4, finger: 20 };
const BOARD = "[role=application]";
const TOGGLES = "input[type=checkbox], input[type=radio]";
const STORAGE_KEY = "last-pointer";
const NO_POINTER = { x: -Infinity, y: -Infinity, slopPx: 0, at: -Infinity };

/** @type {ControlSnapshot[]} */
let snapshots = [];
/** @type {Map<HTMLElement, {timer: number, ariaDisabled: string | null}>} */
const blocked = new Map();
/** @type {WeakMap<HTMLElement, {at: number, isNew: boolean, isLookalike: boolean}>} */
const changes = new WeakMap();
/** @type {PointerSample} the last press that was let through */
let press = NO_POINTER;
/** @type {PointerSample} */
let pointer = NO_POINTER;
let pressedAt = -Infinity;
let pointerUpAt = -Infinity;
/** When the page last acted on a press, which on a slow device is well after the press. */
let handledAt = -Infinity;
/** @type {{control: HTMLElement, at: number} | null} what a key last pressed */
let lastKeyPress = null;
let tabbedAt = -Infinity;
let isSecondClick = false;

const observer = new MutationObserver((records) => {
  // If a script sets aria-disabled on a blocked control, that value is applied when the block ends.
  const written = records.filter(({ attributeName }) => attributeName === "aria-disabled");
  for (const control of new Set(written.map(({ target }) => /** @type {HTMLElement} */ (target)))) {
    const state = blocked.get(control);
    if (!state) continue;
    state.ariaDisabled = control.getAttribute("aria-disabled");
    control.setAttribute("aria-disabled", "true");
    observer.takeRecords();
  }
  if (records.some(({ target }) => !(target instanceof SVGElement))) checkControls();
});

/** Measures the controls again, and blocks those whose change could cause a misclick. */
function checkControls() {
  const now = performance.now();
  const earlier = snapshots;
  /** @type {Map<unknown, ControlSnapshot[]>} */
  const known = new Map();
  for (const snapshot of earlier) {
    known.set(snapshot.identity, [...(known.get(snapshot.identity) ?? []), snapshot]);
  }
  snapshots = measureControls();
  for (const snapshot of snapshots) {
    const same = (known.get(snapshot.identity) ?? []).filter((each) =>
      hasSameAction(each, snapshot),
    );
    const stayed = same.find((each) => isUnmoved(each, snapshot));
    if (stayed) {
      // Drawing a control again does not end its block.
      const change = stayed.control !== snapshot.control && changes.get(stayed.control);
      if (change) block(snapshot.control, change);
    } else if (risksMisclick(snapshot, same, earlier, now)) {
      const isNew = same.length === 0;
      const isLookalike =
        isNew && earlier.some((each) => each.label === snapshot.label && overlap(each, snapshot));
      block(snapshot.control, { at: now, isNew, isLookalike });
    }
  }
}

/**
 * Tells whether a press meant for something else could land on a control.
 * @param {ControlSnapshot} snapshot a control that is new or has moved
 * @param {ControlSnapshot[]} same where it was before
 * @param {ControlSnapshot[]} earlier where all controls were
 * @param {number} now
 */
function risksMisclick(snapshot, same, earlier, now) {
  const { top, bottom } = snapshot.onScreen;
  if (bottom < 0 || top > innerHeight) return false;
  const isPressedAgain = same.length > 0 && snapshot.identity === press.identity;
  if (isPressedAgain && contains(snapshot.onScreen, press, 0)) return false;
  if (now - handledAt > CAUSED_BY_PRESS_MS) return true;
  // The player asked for it, so it may be used at once, unless it lies where something else did.
  return (
    contains(snapshot.onScreen, press, press.slopPx) ||
    earlier.some((each) => !same.includes(each) && overlap(each, snapshot))
  );
}

/**
 * Makes a control ignore input until `SETTLE_MS` after its change.
 * @param {HTMLElement} control
 * @param {{at: number, isNew: boolean, isLookalike: boolean}} change
 */
function block(control, change) {
  const remainingMs = change.at + SETTLE_MS - performance.now();
  if (remainingMs <= 0) return;
  const before = blocked.get(control);
  const last = before && changes.get(control);
  changes.set(control, last?.isNew && !change.isNew ? { ...last, at: change.at } : change);
  clearTimeout(before?.timer);
  blocked.set(control, {
    timer: setTimeout(() => unblock(control), remainingMs),
    ariaDisabled: before ? before.ariaDisabled : control.getAttribute("aria-disabled"),
  });
  control.setAttribute("aria-disabled", "true");
  control.toggleAttribute("data-settling", true);
  observer.takeRecords();
}

/** @param {HTMLElement} control */
function unblock(control) {
  const state = blocked.get(control);
  if (!state) return;
  clearTimeout(state.timer);
  blocked.delete(control);
  if (state.ariaDisabled === null) control.removeAttribute("aria-disabled");
  else control.setAttribute("aria-disabled", state.ariaDisabled);
  control.removeAttribute("data-settling");
  observer.takeRecords();
}

/** Blocks the controls that a new page has put where the last press was. */
function blockUnderPress() {
  if (performance.now() - press.at > SETTLE_MS) return;
  for (const control of document.querySelectorAll(`${CONTROLS}, ${TOGGLES}`)) {
    if (!(control instanceof HTMLElement) || isLastPressed(control)) continue;
    const box = (control.closest("label") ?? control).getBoundingClientRect();
    if (box.width && contains(box, press, 0) && !blocked.has(control)) {
      block(control, { at: press.at, isNew: false, isLookalike: false });
    }
  }
}

/** @param {HTMLElement} control */
function isLastPressed(control) {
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
function cancelEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {PointerEvent} event
 * @returns {PointerSample}
 */
function sampleOf({ clientX, clientY, pointerType, timeStamp }) {
  const slopPx = pointerType === "mouse" ? SLOP_PX.mouse : SLOP_PX.finger;
  return { x: clientX, y: clientY, slopPx, at: timeStamp };
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const control = targetOf(event, `${CONTROLS}, ${BOARD}`);
  const linkText = control instanceof HTMLAnchorElement ? labelOf(control) : undefined;
  pointer = { ...sampleOf(event), linkText };
  pressedAt = event.timeStamp;
  const isRepeat =
    pressedAt - press.at < SETTLE_MS &&
    Math.hypot(pointer.x - press.x, pointer.y - press.y) <= press.slopPx;
  isSecondClick = isRepeat && control !== null && !isLastPressed(control);
  // A board acts on the pointer's own events, and not on clicks.
  if (isSecondClick && control?.matches(BOARD)) event.stopImmediatePropagation();
  if (isSecondClick || (isRepeat && !control)) return;
  press = { ...pointer, identity: control && identityOf(control) };
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = targetOf(event, `${CONTROLS}, ${TOGGLES}`);
  if (!control || !event.isTrusted) return;
  // A screen reader's click may come with no press before it.
  const isByPointer = event.detail > 0 && event.timeStamp - pointerUpAt < SETTLE_MS;
  const isAccidental = isByPointer
    ? isSecondClick || pressedAt < (changes.get(control)?.at ?? -Infinity) + SETTLE_MS
    : isAccidentalKey(control, event.timeStamp);
  if (isAccidental) return cancelEvent(event);
  if (!isByPointer) lastKeyPress = { control, at: event.timeStamp };
  unblock(control);
  handledAt = performance.now();
}

/**
 * Tells whether a key press on a control was probably meant for another one. A key is aimed at the
 * focus, so it cannot miss a control that has only moved, nor one that the player has since gone
 * to, unless that has taken the place and the name of another.
 * @param {HTMLElement} control
 * @param {number} at
 */
function isAccidentalKey(control, at) {
  if (control !== document.activeElement) return false;
  // The first of two presses removed its button, and the page handed the focus to this one.
  const wasFocusMoved =
    lastKeyPress && !lastKeyPress.control.isConnected && tabbedAt < lastKeyPress.at;
  if (lastKeyPress && wasFocusMoved && at < lastKeyPress.at + SETTLE_MS) return true;
  const change = changes.get(control);
  if (!change?.isNew) return false;
  return at < change.at + SETTLE_MS && (change.isLookalike || tabbedAt < change.at);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Tab") tabbedAt = performance.now();
  const isPress = event.key === "Enter" || (event.key === " " && targetOf(event, BOARD));
  if (isPress && event.repeat && !targetOf(event, "textarea, [data-repeats]")) cancelEvent(event);
}

function restorePointer() {
  /** @type {PointerSample | null} */
  const last = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  sessionStorage.removeItem(STORAGE_KEY);
  if (!last || Date.now() - last.at > PAGE_CHANGE_MS) return;
  press = { ...last, at: performance.now() };
  blockUnderPress();
}

function savePointer() {
  if (pointer === NO_POINTER) return;
  const at = Date.now() - (performance.now() - pointer.at);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...pointer, at }));
}

/** @param {PointerEvent} event */
function onPointerMove(event) {
  pointer = { ...sampleOf(event), linkText: pointer.linkText };
}

/** @param {PointerEvent} event */
function onPointerUp(event) {
  pointerUpAt = event.timeStamp;
  handledAt = performance.now();
}

const CAPTURE = { capture: true };
addEventListener("pointerdown", onPointerDown, CAPTURE);
addEventListener("pointermove", onPointerMove, CAPTURE);
addEventListener("pointerup", onPointerUp, CAPTURE);
addEventListener("click", onClick, CAPTURE);
addEventListener("keydown", onKeyDown, CAPTURE);
addEventListener("pagehide", savePointer);
addEventListener("pageshow", ({ persisted }) => persisted && restorePointer());
// What the page's scripts draw as they start is part of the page, and no change to it.
addEventListener("DOMContentLoaded", () => {
  document.documentElement.toggleAttribute("data-ready", true);
  snapshots = measureControls();
  const allMutations = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(document.body, allMutations);
  new ResizeObserver(checkControls).observe(document.body);
  if (press !== NO_POINTER && pressedAt < 0) press.at = performance.now();
  blockUnderPress();
});
restorePointer();
