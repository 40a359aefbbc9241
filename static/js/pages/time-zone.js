// Tells the server the reader's time zone, and reloads a page that was rendered for another.

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
const isCookieSet = () => document.cookie.split("; ").includes(cookie);

/** @param {HTMLTimeElement} time */
function isInOtherZone(time) {
  const [day, hour] = time.dateTime.split("T");
  if (!day || !hour) return false;
  const moment = new Date(time.dateTime);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString();
  return !local.startsWith("showsHour" in time.dataset ? `${day}T${hour.slice(0, 5)}` : day);
}

if (!isCookieSet()) {
  // biome-ignore lint/suspicious/noDocumentCookie: Safari has no cookieStore before 18.4.
  document.cookie = `${cookie}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  const filtersByDay = /[?&](since|until)=\d/.test(location.search);
  // Without cookies the page would come back the same, for ever.
  if (
    isCookieSet() &&
    (filtersByDay || [...document.querySelectorAll("time")].some(isInOtherZone))
  ) {
    location.reload();
  }
}
