// A navigation begins this soon after the click that asks for it.
const NAVIGATION_MS = 1000;

/**
 * Has the browser ask before a tab is closed with work that would be lost.
 * @param {(isTabKept: boolean) => boolean} wouldLoseWork is told if the tab stays on this site
 */
export function warnOnLeaving(wouldLoseWork) {
  let followedAt = Number.NEGATIVE_INFINITY;
  addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    const isElsewhere = ctrlKey || metaKey || shiftKey || link?.hasAttribute("download");
    if (link?.origin === location.origin && !isElsewhere) followedAt = performance.now();
  });
  addEventListener("submit", ({ target }) => {
    if (target instanceof HTMLFormElement && target.method === "post")
      followedAt = performance.now();
  });
  addEventListener("beforeunload", (event) => {
    const isTabKept = performance.now() - followedAt < NAVIGATION_MS;
    followedAt = Number.NEGATIVE_INFINITY;
    if (!wouldLoseWork(isTabKept)) return;
    event.preventDefault();
    // Chrome before 119 heeds only this.
    event.returnValue = true;
  });
}
