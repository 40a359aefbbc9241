const dataset = document.documentElement.dataset;

/** The player's preferences, which the server writes into the root element's data attributes. */
export const preferences = {
  hasSound: dataset.sound !== "off",
  /** "touch", "always" or "never" */
  confirmation: dataset.confirmation ?? "touch",
  closesEverything: dataset.closing === "all",
};
