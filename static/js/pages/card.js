// A player's card, over the page.

import { find, findAll, html } from "../lib/dom.js";
import { fetchPage, submitInPlace } from "../lib/http.js";
import { SETTLE_MS } from "../lib/stray-presses.js";
import { showToast } from "../lib/toast.js";
import { profileUrl } from "../lib/urls.js";

const content = html("div", {});
const close = html("button", { className: "close", ariaLabel: gettext("Close") }, "×");
const dialog = html("dialog", { className: "card" }, content, close);
const href = new URL("../../css/card.css", import.meta.url).href;
document.head.append(html("link", { rel: "stylesheet", href }));
document.body.append(dialog);

let shownNick = "";
let openedAt = 0;

/** @param {string} nick */
export function showCard(nick) {
  [shownNick, openedAt] = [nick, performance.now()];
  dialog.setAttribute("aria-label", nick);
  // The way to the profile, for as long as the card has not come.
  show(html("h2", {}, html("a", { href: profileUrl(nick) }, nick)));
  if (!dialog.open) dialog.showModal();
  return load(nick);
}

/** @param {string} nick */
async function load(nick) {
  dialog.setAttribute("aria-busy", "true");
  const page = await fetchPage(`${profileUrl(nick)}card/`);
  if (nick !== shownNick) return;
  dialog.removeAttribute("aria-busy");
  const [card, friends] = [page.querySelector("#card"), page.querySelector("#friends")];
  if (card) show(...card.children);
  else
    content.append(html("p", { className: "help" }, gettext("This player cannot be shown now.")));
  if (friends) for (const list of findAll("[data-friends]")) list.innerHTML = friends.innerHTML;
}

/** @param {...Element} parts */
function show(...parts) {
  content.replaceChildren(...parts);
  // Leaving a table would leave its clock running.
  const target = findAll(".table.live:not(.ended) #actions").length ? "_blank" : "_self";
  for (const each of findAll("a, form", content)) each.setAttribute("target", target);
  if (dialog.open) find("a", content).focus();
}

dialog.addEventListener("click", ({ target, timeStamp }) => {
  // The backdrop, unless this is the second half of the double click that opened the card.
  if (target === close || (target === dialog && timeStamp - openedAt > SETTLE_MS)) dialog.close();
});

dialog.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (await submitInPlace(form)) load(shownNick);
  else showToast(gettext("The server did not answer. Try again."));
});
