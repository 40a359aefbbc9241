// The window and the document outlive each page that a test opens, and so would its listeners.
import { mock } from "node:test";

const listeners = [];

/** Notes the listeners that are added until the mocks are reset. */
export function trackListeners() {
  for (const target of [globalThis, document]) {
    const add = target.addEventListener.bind(target);
    mock.method(target, "addEventListener", (...args) => {
      listeners.push([target, ...args]);
      add(...args);
    });
  }
}

export function removeListeners() {
  for (const [target, ...args] of listeners.splice(0)) target.removeEventListener(...args);
}
