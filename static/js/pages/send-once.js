// A second press would drop the first request. The server would answer it alike, but later.

const RETRY_AFTER_MS = 5000;

let sentAt = Number.NEGATIVE_INFINITY;
/** @type {Element | null} */
let sentBy = null;

addEventListener("submit", (event) => {
  const { target, submitter, timeStamp } = event;
  if (event.defaultPrevented || !(target instanceof HTMLFormElement)) return;
  if (target.method !== "post") return;
  if ((submitter ?? target) === sentBy && timeStamp - sentAt < RETRY_AFTER_MS) {
    event.preventDefault();
    return;
  }
  sentAt = timeStamp;
  sentBy = submitter ?? target;
});

// Whoever comes back to a form and sends it again means a new one.
addEventListener("pageshow", ({ persisted }) => {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (!persisted && visit?.type !== "back_forward") return;
  sentBy = null;
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const field of document.getElementsByName("form_id")) field.setAttribute("value", id);
});
