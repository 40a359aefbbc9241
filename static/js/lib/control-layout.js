/**
 * A control's position and meaning at one moment.
 * @typedef {object} ControlSnapshot
 * @property {HTMLElement} control
 * @property {HTMLElement | string} identity the same for a control that is redrawn to do the same
 * @property {string} label
 * @property {string | null} value a script changes it when the button applies to something else
 * @property {DOMRect} onScreen
 * @property {{x: number, y: number}} inLayout the position in the document, regardless of scrolling
 */

/**
 * Selects the guarded controls. `data-unguarded` is for a long list of harmless buttons, which
 * would be slow to measure.
 */
export const CONTROLS = ":is(a[href], button, input[type=submit]):not([data-unguarded] *)";

/** How far a control may shift and still be where it was aimed at, as a part of its size. */
const MAX_SHIFT_RATIO = 0.25;

/**
 * Returns a snapshot of each visible control.
 * @returns {ControlSnapshot[]}
 */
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
 * Returns what identifies a control across redraws: a link's address, or what a submit button
 * sends. What a script does with a button cannot be read, so that is the element itself.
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
 * Tells whether a control still does what it did.
 * @param {ControlSnapshot} before
 * @param {ControlSnapshot} current has the same identity
 */
export function hasSameAction(before, current) {
  if (current.control instanceof HTMLAnchorElement) return true;
  return before.label === current.label && before.value === current.value;
}

/**
 * Tells whether a control is where it was, either on the screen or in the layout. Scrolling moves
 * an ordinary control only on the screen, and a sticky one only in the layout.
 * @param {ControlSnapshot} before
 * @param {ControlSnapshot} current
 */
export function isUnmoved(before, current) {
  const { width, height } = current.onScreen;
  return /** @type {const} */ (["onScreen", "inLayout"]).some(
    (frame) =>
      Math.abs(before[frame].x - current[frame].x) <= width * MAX_SHIFT_RATIO &&
      Math.abs(before[frame].y - current[frame].y) <= height * MAX_SHIFT_RATIO,
  );
}

/**
 * @param {ControlSnapshot} one
 * @param {ControlSnapshot} other
 */
export function overlap(one, other) {
  /** @type {(axis: "x" | "y", size: "width" | "height") => boolean} */
  const overlapsOn = (axis, size) =>
    one.inLayout[axis] < other.inLayout[axis] + other.onScreen[size] &&
    other.inLayout[axis] < one.inLayout[axis] + one.onScreen[size];
  return overlapsOn("x", "width") && overlapsOn("y", "height");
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
