// Tells the server the reader's time zone, and has a page drawn again if it was drawn for another.

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
const isKnown = () => document.cookie.split("; ").includes(cookie);

/** @param {HTMLTimeElement} time */
function looksWrong(time) {
  const [day, hour] = time.dateTime.split("T");
  if (!day || !hour) return false;
  const moment = new Date(time.dateTime);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString();
  return !local.startsWith("showsHour" in time.dataset ? `${day}T${hour.slice(0, 5)}` : day);
}

if (!isKnown()) {
  // biome-ignore lint/suspicious/noDocumentCookie: Safari has no cookieStore before 18.4.
  document.cookie = `${cookie}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  const filtersByDay = /[?&](since|until)=\d/.test(location.search);
  // Without cookies the page would come back the same, for ever.
  if (isKnown() && (filtersByDay || [...document.querySelectorAll("time")].some(looksWrong))) {
    location.reload();
  }
}
