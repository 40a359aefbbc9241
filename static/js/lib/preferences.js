const chosen = document.documentElement.dataset;

/** The server writes these into the page. */
export const preferences = {
  hasSound: chosen.sound !== "off",
  /** "touch", "always" or "never" */
  confirmation: chosen.confirmation ?? "touch",
  closesEverything: chosen.closing === "all",
};
