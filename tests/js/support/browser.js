// Loaded before each file of tests: a document without layout or network, and Django's catalog.
import assert from "node:assert/strict";
import { afterEach, mock } from "node:test";
import { GlobalRegistrator } from "@happy-dom/global-registrator";

GlobalRegistrator.register({ url: "http://127.0.0.1/" });

Object.assign(globalThis, {
  gettext: (text) => text,
  ngettext: (one, many, count) => (count === 1 ? one : many),
  pgettext: (_, text) => text,
  npgettext: (_, one, many, count) => (count === 1 ? one : many),
  interpolate: (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name]),
  fetch: (url) => assert.fail(`Nothing answers ${url}`),
  WebSocket: undefined,
});
document.documentElement.lang = "en";

// happy-dom reports an error in a listener here, and does not throw it.
const errors = [];
addEventListener("error", ({ error }) => errors.push(error));

afterEach(() => {
  mock.reset();
  localStorage.clear();
  sessionStorage.clear();
  assert.deepEqual(errors.splice(0), []);
});
