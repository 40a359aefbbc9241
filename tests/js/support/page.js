// Loads a script as a new page would, with the test as its server and its clock.
import { register } from "node:module";
import { afterEach, mock } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { removeListeners, trackListeners } from "./listeners.js";
import { fakeSockets } from "./socket.js";

register("./fresh-modules.js", import.meta.url);

export const TOKENS = `<input type="hidden" name="csrfmiddlewaretoken" value="token">
  <input type="hidden" name="form_id" value="1">`;
export const CHAT = `<div id="chat" data-socket="/ws/chat/"><button class="earlier" hidden></button>
  <div class="lines"></div>
  <form><input></form><p class="refusal"></p></div>`;

let loads = 0;
const stubbed = [];

afterEach(() => {
  closePage();
  for (const [object, name, original] of stubbed.splice(0)) {
    if (original) Object.defineProperty(object, name, original);
    else delete object[name];
  }
});

function closePage() {
  removeListeners();
  mock.reset();
}

/**
 * @param script a path under static/js
 * @param options.preferences the root element's data attributes
 * @param options.before runs just before the script, for a test's own mocks
 */
export async function loadPage(script, markup, options = {}) {
  const { path = "/", preferences = {}, before = () => {} } = options;
  closePage();
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  happyDOM.setURL(`http://127.0.0.1${path}`);
  document.body.innerHTML = markup;
  document.title = "Title";
  const { dataset } = document.documentElement;
  for (const name of Object.keys(dataset)) delete dataset[name];
  Object.assign(dataset, preferences);
  trackListeners();
  const page = new Page();
  before(page);
  page.exports = await import(`../../../static/js/${script}?load=${++loads}`);
  page.socket?.accept();
  await settle();
  return page;
}

class Page {
  sockets = fakeSockets();
  /** The addresses that the script has gone to. */
  visited = [];
  reloads = 0;
  /** Each waits for its `reply(body, fields)` or its `lose()`. */
  requests = [];
  #isHidden = false;

  constructor() {
    mock.method(location, "assign", (url) => this.visited.push(url));
    mock.method(location, "reload", () => this.reloads++);
    mock.method(globalThis, "fetch", (url, options) => this.#hold(`${url}`, options));
    Object.defineProperty(document, "hidden", { get: () => this.#isHidden, configurable: true });
  }

  get socket() {
    return this.sockets.at(-1);
  }

  setHidden(isHidden) {
    this.#isHidden = isHidden;
    document.dispatchEvent(new Event("visibilitychange"));
  }

  /** Lets time pass, and then the promises that it has started run. */
  wait(ms) {
    mock.timers.tick(ms);
    return settle();
  }

  #hold(url, options) {
    return new Promise((resolve, reject) => {
      const reply = (body = "", fields = {}) => {
        resolve({ ok: true, text: async () => body, json: async () => body, ...fields });
        return settle();
      };
      const lose = () => {
        reject(new TypeError("Failed to fetch"));
        return settle();
      };
      this.requests.push({ url, ...options, reply, lose });
    });
  }
}

/** @returns whether the browser's own action would follow */
export function dispatch(target, type, fields = {}) {
  const event = new Event(type, { bubbles: true, cancelable: true });
  return target.dispatchEvent(Object.assign(event, fields));
}

/** Changes a field as a person would. */
export function enter(field, value) {
  field.focus();
  if (typeof value === "boolean") field.checked = value;
  else field.value = value;
  for (const type of ["input", "change"]) dispatch(field, type);
}

/** Gives an object a property that happy-dom lacks, or takes one away, until the test ends. */
export function stub(object, name, value) {
  stubbed.unshift([object, name, Object.getOwnPropertyDescriptor(object, name)]);
  Object.defineProperty(object, name, { value, configurable: true, writable: true });
}
