import { goTo } from "../lib/go-to.js";

export let isSubmitting = false;
addEventListener("submit", (event) => {
  isSubmitting ||= !event.defaultPrevented;
});
addEventListener("pageshow", () => {
  isSubmitting = false;
});

/**
 * Navigates to a page, unless a form is being submitted: the change then comes from that form,
 * whose response will navigate.
 * @param {string} url
 */
export function navigateTo(url) {
  if (!isSubmitting) goTo(url);
}
