import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { dispatch, loadPage, stub, TOKENS } from "./support/page.js";

/** Stands in for a browser's link to its push service. */
class Subscriptions {
  current = null;
  /** The site's key for each subscription that was made. */
  keys = [];

  constructor(endpoint) {
    if (endpoint) this.#replace(endpoint);
  }

  getSubscription = async () => this.current;

  subscribe = async ({ applicationServerKey }) => {
    assert.equal(this.current, null, "the old subscription is in the way");
    this.keys.push(applicationServerKey);
    return this.#replace("new");
  };

  #replace(endpoint) {
    const unsubscribe = async () => {
      this.current = null;
    };
    this.current = { endpoint, unsubscribe };
    return this.current;
  }
}

const SETTINGS = `<form id="push" data-key="site" data-endpoint="stored">${TOKENS}</form>
  <p id="push-status"></p><button id="start-push"></button><button id="stop-push"></button>`;

function openSettings(pushManager, permission = "default", answer = "granted") {
  stub(globalThis, "PushManager", pushManager && Subscriptions);
  stub(globalThis, "Notification", { permission, requestPermission: async () => answer });
  const ready = Promise.resolve({ pushManager });
  stub(navigator, "serviceWorker", { ready, getRegistration: () => ready });
  return loadPage("pages/push.js", SETTINGS);
}

function assertShown(text, buttons) {
  assert.match(find("#push-status").textContent, text);
  assert.deepEqual(
    findAll("button:not([hidden])").map(({ id }) => id),
    buttons,
  );
}

for (const [name, pushManager, permission, text, buttons] of [
  ["no push", undefined, "default", /no push messages/, []],
  ["a refusal", new Subscriptions("stored"), "denied", /does not allow/, []],
  ["no subscription", new Subscriptions(), "default", /are off/, ["start-push"]],
  [
    "another account's subscription",
    new Subscriptions("other"),
    "granted",
    /are off/,
    ["start-push"],
  ],
  ["the stored subscription", new Subscriptions("stored"), "granted", /are on/, ["stop-push"]],
]) {
  test(`the settings describe a browser with ${name}`, async () => {
    await openSettings(pushManager, permission);
    assertShown(text, buttons);
  });
}

test("turning push on replaces an old subscription, once for a double click", async () => {
  const subscriptions = new Subscriptions("other");
  const page = await openSettings(subscriptions);
  find("#start-push").click();
  find("#start-push").click();
  await page.wait(0);
  assert.deepEqual(subscriptions.keys, ["site"]);
  assert.deepEqual(
    page.requests.map(({ url, body }) => [url, body]),
    [["/inbox/push/", '{"endpoint":"new"}']],
  );
  await page.requests[0].reply();
  assertShown(/are on/, ["stop-push"]);
});

test("push stays off without the player's permission", async () => {
  const subscriptions = new Subscriptions();
  const page = await openSettings(subscriptions, "default", "default");
  find("#start-push").click();
  await page.wait(0);
  assert.deepEqual(subscriptions.keys, []);
  assertShown(/are off/, ["start-push"]);
});

test("a failure says whether the site or the push service is at fault", async () => {
  const subscriptions = new Subscriptions();
  const page = await openSettings(subscriptions);
  find("#start-push").click();
  await page.wait(0);
  await page.requests[0].reply(
    { type: "refused", message: "Unknown push service." },
    { ok: false },
  );
  assertShown(/Unknown push service/, ["start-push"]);
  subscriptions.subscribe = () => Promise.reject(new Error("AbortError"));
  find("#start-push").click();
  await page.wait(0);
  assertShown(/could not reach its push service/, ["start-push"]);
});

const startWorker = () =>
  loadPage("service-worker.js", "", { path: "/static/js/service-worker.js" });

/** Returns what the worker has asked to be waited for, or has answered with. */
function tell(type, fields = {}) {
  let work;
  const keep = (promise) => {
    work = promise;
  };
  dispatch(window, type, { ...fields, waitUntil: keep, respondWith: keep });
  return work;
}

const STORED = { endpoint: "stored", key: "site", csrf_token: "token" };

for (const [name, event, endpoint, stored, posted] of [
  ["stores a replaced subscription", "pushsubscriptionchange", "other", STORED, "other"],
  ["makes up for a lost subscription", "message", null, STORED, "new"],
  [
    "replaces a subscription that has lapsed",
    "message",
    "stored",
    { ...STORED, has_lapsed: true },
    "new",
  ],
  ["leaves a good subscription alone", "message", "stored", STORED, null],
  ["does not turn push on by itself", "message", "other", { endpoint: null }, null],
]) {
  test(`the worker ${name}`, async () => {
    stub(globalThis, "Notification", { permission: "granted" });
    stub(globalThis, "registration", { pushManager: new Subscriptions(endpoint) });
    const worker = await startWorker();
    tell(event);
    await worker.wait(0);
    await worker.requests.shift().reply(stored);
    assert.deepEqual(
      worker.requests.map(({ url, headers, body }) => [
        url,
        headers["X-CSRFToken"],
        JSON.parse(body).endpoint,
      ]),
      posted ? [["/inbox/push/", "token", posted]] : [],
    );
  });
}

test("the worker checks only with permission, one check at a time, and after a failure", async () => {
  stub(globalThis, "Notification", { permission: "default" });
  const worker = await startWorker();
  await tell("message");
  Notification.permission = "granted";
  tell("message");
  tell("message");
  await worker.wait(0);
  assert.equal(worker.requests.length, 1);
  await worker.requests[0].lose();
  assert.equal(worker.requests.length, 2);
});

test("the worker shows a message under the tag of its page", async () => {
  stub(globalThis, "registration", { showNotification: async (...shown) => shown });
  await startWorker();
  assert.deepEqual(
    await tell("push", { data: { json: () => ({ text: "Hej", url: "/games/a/" }) } }),
    ["Hej", { tag: "/games/a/", renotify: true, icon: "http://127.0.0.1/static/img/icon-192.png" }],
  );
});

test("a click on a message shows its page, in a tab that has it if there is one", async () => {
  stub(globalThis, "clients", {
    matchAll: async () => [{ url: "http://127.0.0.1/games/a/?x", focus: () => "focused" }],
    openWindow: (path) => `opened ${path}`,
  });
  await startWorker();
  const close = mock.fn();
  const click = (tag) => tell("notificationclick", { notification: { tag, close } });
  assert.deepEqual(
    [await click("/games/a/"), await click("/games/b/")],
    ["focused", "opened /games/b/"],
  );
  assert.equal(close.mock.callCount(), 2);
});

test("the worker installs only once it has the offline page and its files", async () => {
  const kept = [];
  const cache = { put: (url) => kept.push(url), addAll: (urls) => kept.push(...urls) };
  stub(globalThis, "caches", { delete: () => kept.splice(0), open: async () => cache });
  stub(globalThis, "skipWaiting", mock.fn());
  const worker = await startWorker();
  const text = async () => `"/static/a.css" "/static/icon.svg" "/static/a.css" "/static/a.js"`;
  tell("install");
  await worker.requests.pop().reply("", { clone: () => ({ text }) });
  const failure = assert.rejects(tell("install"), /answered 503/);
  await worker.requests.pop().reply("", { ok: false, status: 503 });
  await failure;
  assert.deepEqual(kept, ["/offline/", "/static/a.css", "/static/icon.svg"]);
  assert.equal(skipWaiting.mock.callCount(), 1);
});

const PAGE = { mode: "navigate", method: "GET", url: "http://127.0.0.1/rules/" };
const STYLE = { destination: "style", url: "http://127.0.0.1/static/a.css" };

for (const [name, request, status, expected] of [
  ["a page with no network", PAGE, null, "offline page"],
  ["a page behind a proxy with no server", PAGE, 502, "offline page"],
  ["the site's own error page", PAGE, 503, 503],
  ["a kept style sheet with no network", STYLE, null, "style sheet"],
  ["another style sheet behind a proxy with no server", { ...STYLE }, 504, 504],
  ["an icon that is not kept, with no network", { url: "http://127.0.0.1/icon.svg" }, null, 0],
]) {
  test(`the worker answers for ${name}`, async () => {
    const kept = new Map([
      ["/offline/", "offline page"],
      [STYLE, "style sheet"],
    ]);
    stub(globalThis, "caches", { match: async (key) => kept.get(key) });
    const worker = await startWorker();
    const answering = tell("fetch", { request });
    await (status ? worker.requests[0].reply("", { status }) : worker.requests[0].lose());
    const answer = await answering;
    assert.equal(answer.status ?? answer, expected);
  });
}

test("the worker leaves forms, downloads and scripts to the browser", async () => {
  await startWorker();
  for (const request of [
    { ...PAGE, method: "POST" },
    { ...PAGE, url: "http://127.0.0.1/games/a.sgf" },
    { destination: "script", url: "http://127.0.0.1/static/a.js" },
  ]) {
    assert.equal(tell("fetch", { request }), undefined);
  }
});
