/**
 * Where a control is, and what it would do.
 * @typedef {object} Place
 * @property {HTMLElement} control
 * @property {HTMLElement | string} identity the same for a control that is redrawn to do the same
 * @property {string} label
 * @property {string | null} value by which a script can say that a button now applies to something else
 * @property {DOMRect} onScreen
 * @property {{x: number, y: number}} inLayout which no scrolling changes
 */

/** `data-unguarded` is for a long list of harmless buttons, which would be slow to measure. */
export const CONTROLS = ":is(a[href], button, input[type=submit]):not([data-unguarded] *)";

/** How far a control may shift and still be where it was aimed at, as a part of its size. */
const TOLERATED_SHIFT = 0.25;

/** @returns {Place[]} of the controls that are shown */
export function measureControls() {
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(CONTROLS)]);
  return controls
    .filter((control) => control.offsetWidth > 0)
    .map((control) => ({
      control,
      identity: identityOf(control),
      label: labelOf(control),
      value: control.getAttribute("value"),
      onScreen: control.getBoundingClientRect(),
      inLayout: offsetOf(control),
    }));
}

/**
 * A link or a form's button is known by what it sends. What a script does with a button cannot be
 * read, so a new element counts as a new control.
 * @param {HTMLElement} control
 */
export function identityOf(control) {
  if (control instanceof HTMLAnchorElement) return control.href;
  if (control instanceof HTMLButtonElement && control.form && control.type === "submit") {
    const action = control.getAttribute("formaction") ?? control.form.getAttribute("action");
    return [action, control.name, control.value].join(" ");
  }
  return control;
}

/** @param {HTMLElement} control */
export function labelOf(control) {
  return control.getAttribute("aria-label") ?? control.textContent?.trim() ?? "";
}

/**
 * @param {Place} before
 * @param {Place} now of a control with the same identity
 */
export function meansTheSame(before, now) {
  if (now.control instanceof HTMLAnchorElement) return true;
  return before.label === now.label && before.value === now.value;
}

/**
 * Scrolling moves a control only on the screen, and a sticky one only in the layout.
 * @param {Place} before
 * @param {Place} now
 */
export function hasStayed(before, now) {
  const { width, height } = now.onScreen;
  return /** @type {const} */ (["onScreen", "inLayout"]).some(
    (frame) =>
      Math.abs(before[frame].x - now[frame].x) <= width * TOLERATED_SHIFT &&
      Math.abs(before[frame].y - now[frame].y) <= height * TOLERATED_SHIFT,
  );
}

/**
 * @param {Place} one
 * @param {Place} other
 */
export function overlap(one, other) {
  /** @type {(axis: "x" | "y", size: "width" | "height") => boolean} */
  const along = (axis, size) =>
    one.inLayout[axis] < other.inLayout[axis] + other.onScreen[size] &&
    other.inLayout[axis] < one.inLayout[axis] + one.onScreen[size];
  return along("x", "width") && along("y", "height");
}

/**
 * @param {DOMRect} box
 * @param {{x: number, y: number}} point
 * @param {number} marginPx
 */
export function contains({ left, right, top, bottom }, { x, y }, marginPx) {
  return (
    x >= left - marginPx && x <= right + marginPx && y >= top - marginPx && y <= bottom + marginPx
  );
}

/** @param {HTMLElement} control */
function offsetOf(control) {
  const offset = { x: 0, y: 0 };
  /** @type {Element | null} */
  let element = control;
  while (element instanceof HTMLElement) {
    offset.x += element.offsetLeft;
    offset.y += element.offsetTop;
    element = element.offsetParent;
  }
  return offset;
}
