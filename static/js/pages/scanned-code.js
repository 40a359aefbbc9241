// Moves the secret of a QR code from the address's fragment into the page's form.

import { find } from "../lib/dom.js";

const form = find("[data-scanned-into]");
const field = /** @type {HTMLInputElement} */ (find(`[name=${form.dataset.scannedInto}]`, form));

function takeSecret() {
  if (!location.hash.match(/^#[\w-]{16,40}$/)) return;
  field.value = location.hash.slice(1);
  // Otherwise Back would offer it to whoever has the device next.
  history.replaceState(null, "", location.pathname);
  const typed = form.querySelector("[data-unless-scanned]");
  if (typed instanceof HTMLFieldSetElement) {
    typed.hidden = typed.disabled = true;
    find("button", form).focus();
  }
}

takeSecret();
// A second card may be scanned into a tab that is already here.
addEventListener("hashchange", takeSecret);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
