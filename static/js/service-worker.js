// Shows push messages, and a page of its own when the site cannot be reached. It caches nothing
// else, so no game is ever shown stale.

/** @type {any} the DOM's types, which the other scripts need, have no service worker's */
const worker = globalThis;
const OFFLINE_PAGE = "/offline/";
const CACHE_NAME = "offline";
/** What a proxy answers while the server behind it is stopped. */
const PROXY_ERRORS = [502, 504];

async function cacheOfflinePage() {
  const page = await fetch(OFFLINE_PAGE);
  if (!page.ok) throw new Error(`The offline page answered ${page.status}`);
  const files = new Set((await page.clone().text()).match(/\/static\/[^"]+\.(css|svg)/g));
  await caches.delete(CACHE_NAME);
  const cache = await caches.open(CACHE_NAME);
  await Promise.all([cache.put(OFFLINE_PAGE, page), cache.addAll(files)]);
  await worker.skipWaiting();
}

/**
 * @param {Request} request
 * @param {Request | string} standIn what to take from the cache if there is no answer
 */
async function fetchOrElse(request, standIn) {
  const response = await fetch(request).catch(() => null);
  if (response && !PROXY_ERRORS.includes(response.status)) return response;
  return (await caches.match(standIn, { ignoreVary: true })) ?? response ?? Response.error();
}

/** Keeps push going for a log-in that has turned it on, once its subscription is replaced or lost. */
async function renewSubscription() {
  if (worker.Notification?.permission !== "granted") return;
  const stored = await (await fetch("/inbox/push/state/")).json();
  if (!stored.endpoint) return;
  const { pushManager } = worker.registration;
  let subscription = await pushManager.getSubscription();
  if (subscription?.endpoint === stored.endpoint) {
    if (!stored.has_lapsed) return;
    await subscription.unsubscribe();
    subscription = null;
  }
  const options = { userVisibleOnly: true, applicationServerKey: stored.key };
  subscription ??= await pushManager.subscribe(options);
  const headers = { "X-CSRFToken": stored.csrf_token };
  await fetch("/inbox/push/", { method: "POST", headers, body: JSON.stringify(subscription) });
}

/** @param {string} path */
async function showPage(path) {
  /** @type {{url: string, focus: () => void}[]} */
  const tabs = await worker.clients.matchAll({ type: "window" });
  const open = tabs.find(({ url }) => new URL(url).pathname === path);
  return open ? open.focus() : worker.clients.openWindow(path);
}

worker.addEventListener("install", (/** @type {any} */ event) => {
  event.waitUntil(cacheOfflinePage());
});

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  // A form is left to the browser, which offers to send it again, and so is a download.
  if (
    request.mode === "navigate" &&
    request.method === "GET" &&
    new URL(request.url).pathname.endsWith("/")
  ) {
    event.respondWith(fetchOrElse(request, OFFLINE_PAGE));
  } else if (request.destination === "style" || request.url.endsWith("/icon.svg")) {
    event.respondWith(fetchOrElse(request, request));
  }
});

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { text, url } = event.data.json();
  const icon = new URL("../img/icon-192.png", worker.location.href).href;
  // With the tag, a notification about a page replaces the last, and what an open tab showed.
  event.waitUntil(worker.registration.showNotification(text, { tag: url, renotify: true, icon }));
});

// Not every browser reports a change, so each page asks for a check too, with a message. One that
// fails is made up for by the next.
let renewal = Promise.resolve();
for (const type of ["pushsubscriptionchange", "message"]) {
  worker.addEventListener(type, (/** @type {any} */ event) => {
    renewal = renewal.then(renewSubscription).catch(() => {});
    event.waitUntil(renewal);
  });
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(showPage(event.notification.tag));
});
