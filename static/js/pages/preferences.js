import { Board } from "../board/board.js";
import { setUpLayer } from "../board/layers.js";
import { find, onClick, showOrHideText } from "../lib/dom.js";
import { applyInks } from "../lib/preferences.js";
import { playSound } from "../lib/sounds.js";
import { bindShortcuts } from "./shortcuts.js";

const SAMPLE_DOTS = {
  blue: "bccbdbecddcdeefbidjdhekb",
  red: "ccdcfchdicjckdjeieebbdfdgb",
};
/** @type {Realm[]} */
const SAMPLE_REALMS = [
  { owner: "blue", ring: "bccbdbecddcdbc" },
  { owner: "red", ring: "hdicjckdjeiehd" },
];

const form = /** @type {HTMLFormElement} */ (find("#preferences"));
const sample = new Board(find("#sample"), { width: 12, height: 6 });

/** Applies the form to this page, saved or not. */
function preview() {
  const { dataset } = document.documentElement;
  for (const [name, value] of new FormData(form)) if (name in dataset) dataset[name] = `${value}`;
  applyInks();
  sample.show([{ ...setUpLayer(SAMPLE_DOTS, SAMPLE_REALMS), move: "kb" }]);
}

bindShortcuts(form, preview);
form.addEventListener("change", ({ target }) => {
  const { name } = /** @type {HTMLInputElement} */ (target);
  if (name === "sound" || name === "volume") playSound("capture");
});

function showPermission() {
  const permission = globalThis.Notification?.permission ?? "denied";
  const messages = {
    default: "",
    granted: gettext("Notifications are on in this browser."),
    denied: gettext("This browser does not allow notifications from this site."),
  };
  find("#notify").hidden = permission !== "default";
  showOrHideText(find("#permission"), messages[permission]);
}

onClick("#notify", () => Notification.requestPermission().then(showPermission));
showPermission();
