const dataset = document.documentElement.dataset;

/**
 * The player's preferences, which the server writes into the root element's data attributes. They
 * are read each time, so that the settings page can preview a change.
 */
export const preferences = {
  /** "touch", "always" or "never" */
  get confirmation() {
    return dataset.confirmation ?? "touch";
  },
  get closesEverything() {
    return dataset.closing === "all";
  },
  /** "small", "medium" or "large" */
  get dotSize() {
    return dataset.dot_size ?? "large";
  },
  /** From 0 to 1. */
  get volume() {
    return dataset.sound === "off" ? 0 : Number(dataset.volume) / 100;
  },
  get lowTimeMs() {
    return Number(dataset.low_time_seconds) * 1000;
  },
  /** "soft", "bell", "wood" or "off" */
  get soundTheme() {
    return dataset.sound ?? "off";
  },
};

/** Hands the player's own inks to the style sheets, which cannot read an attribute's value. */
export function applyInks() {
  for (const colour of ["blue", "red"]) {
    const ink = dataset.palette === "custom" ? dataset[`${colour}_ink`] : "";
    document.documentElement.style.setProperty(`--own-${colour}`, ink ?? "");
  }
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
