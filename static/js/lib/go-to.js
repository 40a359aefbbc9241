/** Comes before a script opens another page of the site, so that no page asks about leaving. */
export const GOING_EVENT = "going-to-page";

/** @param {string} url */
export function goTo(url) {
  dispatchEvent(new Event(GOING_EVENT));
  location.assign(url);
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
