// Ignores the two kinds of press that were aimed at something else, and says so: the second half of
// a double click that meets another control, and a press on a button that `hold` has been given.

import { findAll } from "./dom.js";
import { showToast } from "./toast.js";

/** A little longer than the slowest double click, and than it takes to notice a change. */
export const SETTLE_MS = 600;
/** Someone who pressed this long before a page opened may be pressing again, to hurry it. */
const PAGE_CHANGE_MS = 3000;
const SLOP_PX = { mouse: 4, finger: 20 };
const BOARD = "[role=application]";
const CONTROLS = `a[href], button, [type=submit], ${BOARD}`;
const STORAGE_KEY = "last-press";

/** The pointer's last press that counted, which may have been on the page before. */
let press = { x: 0, y: 0, at: -Infinity, key: "" };
let isSecondHalf = false;
/** @type {{control: Element | null, at: number} | null} */
let keyPress = null;
/** @type {WeakMap<Element, number>} */
const heldUntil = new WeakMap();

/**
 * Makes a button take no press for a moment, as it has just come or changed by itself.
 * @param {Element} button
 */
export function hold(button, until = performance.now() + SETTLE_MS) {
  if (until <= performance.now()) return;
  heldUntil.set(button, until);
  /** @param {boolean} isHeld */
  const mark = (isHeld) => {
    button.ariaDisabled = button.toggleAttribute("data-settling", isHeld) ? "true" : null;
  };
  mark(true);
  setTimeout(() => heldUntil.get(button) === until && mark(false), until - performance.now());
}

/**
 * Runs a redraw, and holds those of the buttons that it has brought or moved.
 * @param {string} selector
 * @param {() => void} redraw
 */
export function holdMoved(selector, redraw) {
  /** @param {HTMLElement} button */
  const placeOf = (button) => `${keyOf(button)} ${Math.round(button.getBoundingClientRect().top)}`;
  const before = new Map(
    findAll(selector).map((each) => [placeOf(each), heldUntil.get(each) ?? 0]),
  );
  redraw();
  for (const button of findAll(selector)) hold(button, before.get(placeOf(button)));
}

/** @param {EventTarget | null} target */
function controlOf(target) {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

/**
 * Names a control so that it is known again after a redraw.
 * @param {Element | null} control
 */
function keyOf(control) {
  if (!control || control.matches(BOARD)) return control?.tagName ?? "";
  const attributes = ["formaction", "name", "aria-label"].map((name) => control.getAttribute(name));
  return [control.tagName, control.id || control.textContent, ...attributes].join();
}

/**
 * @param {Event} event
 * @param {string} reason
 */
function ignore(event, reason = gettext("A double click counts once.")) {
  event.preventDefault();
  event.stopImmediatePropagation();
  showToast(reason);
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const { clientX: x, clientY: y, timeStamp: at } = event;
  const control = controlOf(event.target);
  const slopPx = event.pointerType === "mouse" ? SLOP_PX.mouse : SLOP_PX.finger;
  const isRepeat = at - press.at < SETTLE_MS && Math.hypot(x - press.x, y - press.y) <= slopPx;
  isSecondHalf = isRepeat && control !== null && hasTakenThePlace(control);
  // A board acts on the pointer's own events, and not on clicks.
  if (isSecondHalf && control?.matches(BOARD)) ignore(event);
  if (!isSecondHalf && (control || !isRepeat)) press = { x, y, at, key: keyOf(control) };
}

/**
 * Whether a control has come where the last press was, or so near that a finger is led to it.
 * @param {Element} control
 */
function hasTakenThePlace(control) {
  const under = controlOf(document.elementFromPoint(press.x, press.y));
  // A neighbour of the first control is a new aim, however near it is.
  if (under !== control && keyOf(under) === press.key) return false;
  return keyOf(control) !== press.key || control.matches("[data-once]");
}

/** @param {MouseEvent} event */
function onClick(event) {
  const [control, isStray] = [controlOf(event.target), isSecondHalf];
  isSecondHalf = false;
  if (!control || !event.isTrusted) return;
  // A key is aimed at the focus, so it can only mistake a button that has replaced its like.
  const canMiss = event.detail > 0 || control.matches("[data-replaces]");
  if (isStray) ignore(event);
  else if (canMiss && event.timeStamp < (heldUntil.get(control) ?? 0)) {
    ignore(event, gettext("That button has just changed. Check it, and press again."));
  }
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const [control, last] = [controlOf(event.target), keyPress];
  const isPress = event.key === "Enter" || (event.key === " " && control);
  [isSecondHalf, keyPress] = [false, isPress ? { control, at: event.timeStamp } : null];
  if (!isPress || (event.target instanceof Element && event.target.matches("textarea"))) return;
  if (event.repeat && !control?.closest("[data-repeats]")) {
    return ignore(event, gettext("A held key counts once."));
  }
  if (!control || !last?.control || event.timeStamp - last.at >= SETTLE_MS) return;
  // If the first press took its button away, the page has handed the focus to another.
  if (!last.control.getClientRects().length || control.matches("[data-once]")) ignore(event);
}

function restorePress() {
  const last = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  if (!last || Date.now() - last.at > PAGE_CHANGE_MS) return;
  // Only a link, such as a list's Next, is the same on a new page. A button would act once more.
  const key = last.key.startsWith("A,") ? last.key : "a button of the last page";
  press = { ...last, at: performance.now(), key };
  const control = controlOf(document.elementFromPoint(press.x, press.y));
  if (control?.matches("form button, [form]")) hold(control);
}

addEventListener("pointerdown", onPointerDown, true);
addEventListener("click", onClick, true);
addEventListener("keydown", onKeyDown, true);
addEventListener("pagehide", () => {
  const at = Date.now() - (performance.now() - press.at);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...press, at }));
});
addEventListener("DOMContentLoaded", () => {
  document.documentElement.toggleAttribute("data-ready", true);
  restorePress();
});
