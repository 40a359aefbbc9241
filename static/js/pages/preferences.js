import { Board } from "../board/board.js";
import { setUpLayer } from "../board/layers.js";
import { find, onClick, showOrHideText } from "../lib/dom.js";
import { preferences } from "../lib/preferences.js";
import { playSound } from "../lib/sounds.js";

const sample = new Board(find("#sample"), { width: 9, height: 5 });
sample.show([
  {
    ...setUpLayer({ blue: "bccbdbecddcdgcfa", red: "ccdcfcgbhcgdebbd" }),
    realms: [
      { owner: "blue", ring: "bccbdbecddcdbc" },
      { owner: "red", ring: "fcgbhcgdfc" },
    ],
  },
]);

find("#preferences").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  document.documentElement.dataset[target.name] = target.value;
  if (target.name !== "sound") return;
  preferences.hasSound = target.value === "on";
  if (preferences.hasSound) playSound("capture");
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
