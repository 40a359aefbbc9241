import { find, onClick, setText } from "../lib/dom.js";
import { post, Refusal } from "../lib/http.js";

const form = find("#push");

/**
 * @param {"on" | "off" | "impossible"} state
 * @param {string} text
 */
function show(state, text) {
  find("#start-push").hidden = state !== "off";
  find("#stop-push").hidden = state !== "on";
  setText(find("#push-status"), text);
}

async function showState() {
  if (!globalThis.PushManager) {
    const text = gettext(
      "This browser has no push messages. On an iPhone, first add the site to the home screen, and open it from there.",
    );
    return show("impossible", text);
  }
  if (Notification.permission === "denied") {
    return show("impossible", gettext("This browser does not allow notifications from this site."));
  }
  const subscription = await (
    await navigator.serviceWorker.getRegistration()
  )?.pushManager.getSubscription();
  if (subscription?.endpoint === form.dataset.endpoint)
    show("on", gettext("They are on in this browser."));
  else show("off", gettext("They are off in this browser."));
}

async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") return;
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that is left from another account or key would be refused.
  await (await pushManager.getSubscription())?.unsubscribe();
  const options = { userVisibleOnly: true, applicationServerKey: form.dataset.key };
  const subscription = await pushManager.subscribe(options);
  await post("/inbox/push/", subscription);
  form.dataset.endpoint = subscription.endpoint;
}

let isBusy = false;
onClick("#start-push", async () => {
  if (isBusy) return;
  isBusy = true;
  try {
    await subscribe();
    await showState();
  } catch (error) {
    const fallback = gettext("The browser could not reach its push service.");
    show("off", error instanceof Refusal ? error.message : fallback);
  } finally {
    isBusy = false;
  }
});
showState();
