/** Comes before a script opens another page of the site, so that no page asks about leaving. */
export const GOING_EVENT = "going-to-page";

/** @type {string | null} */
let destination = null;
// After either, the page may be here to stay.
for (const type of ["click", "pageshow"]) addEventListener(type, () => (destination = null), true);

/**
 * @param {string} url
 * @param {"assign" | "replace"} how
 */
export function goTo(url, how = "assign") {
  // Two sockets may call a player to one table. Asking again would lose their place in its queue.
  if (url === destination) return;
  destination = url;
  dispatchEvent(new Event(GOING_EVENT));
  location[how](url);
}

export let isSubmitting = false;
addEventListener("submit", (event) => {
  isSubmitting ||= !event.defaultPrevented;
});
addEventListener("pageshow", () => {
  isSubmitting = false;
});

/**
 * While a form is being submitted, the change comes from that form, whose response will navigate.
 * @param {string} url
 */
export function goToUnlessSubmitting(url) {
  if (!isSubmitting) goTo(url);
}
