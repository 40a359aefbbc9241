// Not `mock.timers`: in Node 20, an interval that clears itself runs on, and clearing a timer of an
// earlier test removes one of the present test.
import { mock } from "node:test";

const FRAME_MS = 50;
const timers = new Map();
let lastId = 0;
let nowMs = 0;

/** Stops timers, animation frames and `performance.now` until `pass` is called. */
export function stopTime() {
  timers.clear();
  // Long after whatever a module remembers from the test before.
  nowMs += 60_000;
  mock.method(performance, "now", () => nowMs);
  mock.method(globalThis, "setTimeout", (action, ms = 0) => schedule(action, ms));
  mock.method(globalThis, "setInterval", (action, ms) => schedule(action, ms, ms));
  mock.method(globalThis, "requestAnimationFrame", (action) => schedule(action, FRAME_MS));
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    mock.method(globalThis, name, (id) => timers.delete(id));
  }
}

function schedule(action, delayMs, everyMs) {
  timers.set(++lastId, { id: lastId, action, at: nowMs + delayMs, everyMs });
  return lastId;
}

/** Runs each timer that falls due, at its own time. */
export function pass(ms, afterEachTimer = () => {}) {
  const end = nowMs + ms;
  for (;;) {
    const [next] = [...timers.values()].sort((one, other) => one.at - other.at);
    if (!next || next.at > end) break;
    nowMs = next.at;
    if (next.everyMs) next.at += next.everyMs;
    else timers.delete(next.id);
    next.action();
    afterEachTimer();
  }
  nowMs = end;
}

/** Lets promises and observers run. */
export function settle() {
  return new Promise((resolve) => setImmediate(resolve));
}
