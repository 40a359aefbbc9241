let plainTitle = document.title;
/** @type {Map<string, string>} */
const calls = new Map();

/**
 * Puts a call at the front of the tab's title, or takes it off.
 * @param {string} caller
 * @param {string} text
 */
export function callInTitle(caller, text) {
  calls.set(caller, text);
  showTitle();
}

/** @param {string} name */
export function renameTab(name) {
  plainTitle = `${name} · Kropki`;
  showTitle();
}

function showTitle() {
  const first = calls.get("table") || [...calls.values()].find(Boolean);
  const title = first ? `● ${first} · ${plainTitle}` : plainTitle;
  if (title !== document.title) document.title = title;
}

/**
 * Does nothing unless notifications are allowed and the player is looking elsewhere.
 * @param {string} text
 * @param {string} url
 */
export async function notify(text, url) {
  if (globalThis.Notification?.permission !== "granted" || document.hasFocus()) return;
  const icon = new URL("../../img/icon-192.png", import.meta.url).href;
  // The tag makes one notification of those from several tabs. Without `renotify`, the next turn's
  // would take the last one's place in silence.
  const options = { tag: url, renotify: true, icon };
  try {
    new Notification(text, options).addEventListener("click", () => {
      focus();
      if (url !== location.pathname) location.assign(url);
    });
  } catch {
    // Android lets only a service worker show one.
    const worker = new URL("../pages/notification-worker.js", import.meta.url);
    const registration = await navigator.serviceWorker.register(worker);
    await activation(registration);
    await registration.showNotification(text, options);
  }
}

/**
 * Not `serviceWorker.ready`, which waits for a worker whose scope holds the page.
 * @param {ServiceWorkerRegistration} registration
 */
async function activation(registration) {
  const worker = registration.installing ?? registration.waiting;
  while (worker && !registration.active && worker.state !== "redundant") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}
