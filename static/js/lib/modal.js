// What the dialogs that cover a page share.

import { html } from "./dom.js";
import { SETTLE_MS } from "./stray-presses.js";

/**
 * Adds style sheets to the page, and resolves once each has come or failed.
 * @param {...string} names
 */
export function loadStyles(...names) {
  /** @param {string} name */
  const load = (name) =>
    new Promise((done) => {
      const { href } = new URL(`../../css/${name}.css`, import.meta.url);
      document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
  return Promise.all(names.map(load));
}

/**
 * Lets a dialog be closed by its button and its backdrop, and returns what opens it.
 * @param {HTMLDialogElement} dialog
 */
export function bindModal(dialog) {
  let openedAt = 0;
  dialog.addEventListener("click", ({ target, timeStamp }) => {
    // Not at the second half of the double click that opened it.
    const isBackdrop = target === dialog && timeStamp - openedAt > SETTLE_MS;
    if (isBackdrop || (target instanceof Element && target.matches(".close"))) dialog.close();
  });
  // The board behind it has keys of its own.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  return () => {
    openedAt = performance.now();
    if (!dialog.open) dialog.showModal();
  };
}
