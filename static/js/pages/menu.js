// On a narrow screen, the site's links fold away behind a button.
import { find } from "../lib/dom.js";

const menu = find("#menu");
const button = find(".menu-button");
const isOpen = () => menu.classList.contains("open");

/** @param {boolean} open */
function setOpen(open) {
  menu.classList.toggle("open", open);
  button.setAttribute("aria-expanded", `${open}`);
}

button.addEventListener("click", () => {
  setOpen(!isOpen());
  // The links come before the button, so Tab would lead away from them.
  if (isOpen()) find("#menu a").focus();
});

for (const type of ["pointerdown", "focusin"]) {
  document.addEventListener(type, (event) => {
    const path = event.composedPath();
    if (isOpen() && !path.includes(menu) && !path.includes(button)) setOpen(false);
  });
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !isOpen()) return;
  setOpen(false);
  button.focus();
});
