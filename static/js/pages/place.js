// The bar that shows a place in Play now's queue on every page, and the way to a game that has
// begun, from that queue or in a tournament.

import { find, findAll } from "../lib/dom.js";
import { goTo, isSubmitting } from "../lib/go-to.js";
import { submitInPlace } from "../lib/http.js";
import { notify, setTitleAlert } from "../lib/notifications.js";
import { playSound } from "../lib/sounds.js";

const IDLE_AFTER_MS = 5 * 60 * 1000;
const SIGNS_OF_LIFE = ["pointermove", "click", "keydown", "wheel", "visibilitychange"];
/** At a table, long enough to see how the last game ended. */
export const LINGER_MS = 3000;
const STORAGE_KEY = "last-paired-game";

const [bar] = /** @type {HTMLFormElement[]} */ (findAll("#place"));
let activeAt = Date.now();
/** @type {string | null} the game that the player is called to */
let called = null;
let isLingering = false;

/** @param {Partial<OwnView>} update */
export function updatePlace({ place, paired }) {
  if (!bar) return;
  if (place !== undefined) find("div", bar).innerHTML = place;
  if (paired === undefined) return;
  // A teacher's call has a query, which tells it from an earlier one to the same study.
  if (paired?.split("?")[0] === location.pathname) localStorage.setItem(STORAGE_KEY, paired);
  called = paired;
  const isLesson = paired?.includes("?");
  const news = isLesson ? gettext("Your teacher is calling you.") : gettext("Your game has begun.");
  const text = isCalled() ? news : "";
  setTitleAlert("place", text);
  if (!called || !text) return;
  // A forgotten tab must not take the seat: the opponent would wait for a move that never comes.
  const isHere = !document.hidden && Date.now() - activeAt < IDLE_AFTER_MS;
  if (!isHere) {
    playSound("invitation");
    notify(text, called);
  } else if (findAll("#tournament-at-table").length) {
    isLingering = true;
    setTimeout(() => {
      isLingering = false;
      answerCall();
    }, LINGER_MS);
  } else answerCall();
}

/** Whether a game waits that the player has not yet been to, in any tab. */
function isCalled() {
  return called !== null && localStorage.getItem(STORAGE_KEY) !== called;
}

function answerCall() {
  // After a form, the page that it leads to answers.
  if (!called || !isCalled() || isSubmitting || isLingering) return;
  // Once only: the player may have chosen to stay with unsaved work, or have left the table again.
  localStorage.setItem(STORAGE_KEY, called);
  goTo(called.replace(/\?.*/, ""));
}

for (const type of SIGNS_OF_LIFE) {
  document.addEventListener(
    type,
    () => {
      if (document.hidden) return;
      activeAt = Date.now();
      answerCall();
    },
    { passive: true },
  );
}

// Without leaving the page, which may hold work. The socket then takes the bar away.
bar?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await submitInPlace(bar))) bar.classList.add("offline");
});
