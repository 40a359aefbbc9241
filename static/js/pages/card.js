// A player's card, over the page.

import { find, findAll, html } from "../lib/dom.js";
import { fetchPage, submitInPlace } from "../lib/http.js";
import { bindModal, loadStyles } from "../lib/modal.js";
import { showToast } from "../lib/toast.js";
import { profileUrl } from "../lib/urls.js";

const content = html("div", {});
const close = html("button", { className: "close", ariaLabel: gettext("Close") }, "×");
const dialog = html("dialog", { className: "modal card" }, content, close);
const showModal = bindModal(dialog);
loadStyles("modal", "card");
document.body.append(dialog);

let shownNick = "";

/** @param {string} nick */
export function showCard(nick) {
  shownNick = nick;
  dialog.setAttribute("aria-label", nick);
  // The way to the profile, for as long as the card has not come.
  show(html("h2", {}, html("a", { href: profileUrl(nick) }, nick)));
  showModal();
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

dialog.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (await submitInPlace(form)) load(shownNick);
  else showToast(gettext("The server did not answer. Try again."));
});
