// A tab in which a page's own script runs, with a fake server and fake timers. A point's place on
// the screen is its column and row.
import assert from "node:assert/strict";
import { afterEach, beforeEach, mock } from "node:test";
import { setImmediate } from "node:timers/promises";
import { find, findAll } from "../../../static/js/lib/dom.js";
import { coordsOf } from "../../../static/js/lib/notation.js";
// These listen from their first import on, so their listeners must outlast each page.
import "../../../static/js/lib/sounds.js";
import "../../../static/js/lib/stray-presses.js";
import { removeListeners, trackListeners } from "./listeners.js";
import { FakeServer } from "./study-server.js";

const TICK_MS = 10;

export let server;
/** The addresses that scripts have gone to. */
export const visited = [];

let pageCount = 0;
let navigation = "navigate";

beforeEach(() => {
  server = new FakeServer();
  visited.length = 0;
  for (const how of ["assign", "replace"]) mock.method(location, how, (url) => visited.push(url));
  mock.method(performance, "getEntriesByType", () => [{ type: navigation }]);
  trackListeners();
});

afterEach(removeListeners);

export function leavePage() {
  dispatchEvent(new Event("pagehide"));
  removeListeners();
}

export function closeTab() {
  leavePage();
  sessionStorage.clear();
}

export function warnsOnLeaving() {
  const event = new Event("beforeunload", { cancelable: true });
  dispatchEvent(event);
  return event.defaultPrevented;
}

/** Returns the function that makes room again. */
export function fillStorage(name) {
  const storage = globalThis[name];
  const full = {
    getItem: (key) => storage.getItem(key),
    removeItem: (key) => storage.removeItem(key),
    setItem: () => assert.fail("No room"),
  };
  const descriptor = Object.getOwnPropertyDescriptor(globalThis, name);
  Object.defineProperty(globalThis, name, { value: full, configurable: true });
  return () => Object.defineProperty(globalThis, name, descriptor);
}

/** Leaves the present page for another. `data` holds what `json_script` would, by id. */
export async function openPage(script, markup, data, { url = "/", how = "navigate" } = {}) {
  leavePage();
  mock.timers.reset();
  mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  navigation = how;
  history.replaceState(null, "", url);
  const scripts = Object.entries(data).map(
    ([id, value]) => `<script id="${id}" type="application/json">${JSON.stringify(value)}</script>`,
  );
  document.body.innerHTML = `<main>${markup}</main><p id="toast"></p>
    <input type="hidden" name="csrfmiddlewaretoken" value="token">${scripts.join("")}`;
  // A module runs once for each address.
  await import(`../../../static/js/${script}?${++pageCount}`);
  await wait();
}

/** Lets time pass, and all that is waiting on a promise go on. */
export async function wait(milliseconds = 0) {
  await setImmediate();
  for (let passed = 0; passed < milliseconds; passed += TICK_MS) {
    mock.timers.tick(TICK_MS);
    await setImmediate();
  }
}

export function isShown(selector) {
  return !find(selector).closest("[hidden]");
}

export function isDisabled(selector) {
  const element = find(selector);
  return (element.ariaDisabled ?? element.getAttribute("aria-disabled")) === "true";
}

/** The text of each element that matches and is not hidden. */
export function texts(selector) {
  return findAll(selector)
    .filter((element) => !element.closest("[hidden]"))
    .map((element) => element.textContent.trim());
}

export function text(selector) {
  return texts(selector).join(" ");
}

/** The points of the board's shapes that match, in alphabetical order. */
export function points(selector) {
  const shapes = findAll(`.board ${selector}`);
  return shapes
    .map((shape) => shape.getAttribute("data-point"))
    .sort()
    .join(" ");
}

export function dots(colour = "") {
  return points(`.dot${colour && `.${colour}`}:not(.ghost):not(.pending)`);
}

export async function click(...selectors) {
  for (const selector of selectors) {
    assert.ok(isShown(selector), `${selector} is hidden`);
    find(selector).click();
    await wait();
  }
}

/** Clicks the last button that shows this text. */
export async function press(label) {
  const button = findAll("button").findLast((each) => each.textContent.trim() === label);
  assert.ok(button && !button.closest("[hidden]"), `No button says ${label}`);
  button.click();
  await wait();
}

export function point(element, type, properties = {}) {
  const init = { bubbles: true, isPrimary: true, pointerType: "mouse", ...properties };
  element.dispatchEvent(new PointerEvent(type, init));
}

/** Clicks points of the board, such as "aa bb". */
export async function pick(line, pointerType = "mouse") {
  for (const { x, y } of line.split(" ").map(coordsOf)) {
    for (const type of ["pointerdown", "pointerup"]) {
      point(find(".board"), type, { clientX: x, clientY: y, pointerType });
    }
    await wait();
  }
}

/** Presses keys, such as "b Enter Control+z", on whatever has the focus. */
export async function keys(sequence) {
  for (const parts of sequence.split(" ").map((each) => each.split("+"))) {
    const held = { ctrlKey: parts.includes("Control"), shiftKey: parts.includes("Shift") };
    const init = { key: parts.at(-1), bubbles: true, cancelable: true, ...held };
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", init));
    await wait();
  }
}

export async function fill(selector, value) {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event("input", { bubbles: true }));
  await wait();
}
