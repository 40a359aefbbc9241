import { find, findAll, onClick, pageData, setText, showOrHideText } from "../lib/dom.js";
import { playSound } from "../lib/sounds.js";
import { Attempt } from "./attempt.js";

/** @type {LessonData[]} */
const lessons = pageData("lessons");
const template = /** @type {HTMLTemplateElement} */ (find("#sandbox"));
/** @type {Attempt | undefined} */
let attempt;

/** Scrolls to the verdict, which on a phone is below the board. Does nothing if it is hidden. */
function scrollToVerdict() {
  for (const each of ["#verdict", "#next"]) find(each).scrollIntoView({ block: "nearest" });
}

function openLesson() {
  const key = location.hash.slice(1);
  const named = lessons.findIndex((each) => each.key === key);
  const index = key === "play" ? lessons.length : Math.max(0, named);
  const lesson = lessons[index];
  attempt?.cancelPending();
  find("#lesson").hidden = !lesson;
  find("#tutorial-end").hidden = Boolean(lesson);
  const links = findAll(".progress a");
  for (const link of links) link.ariaCurrent = link === links[index] ? "step" : null;
  if (!lesson) return;
  setText(find("#lesson h2"), lesson.title);
  setText(find("#task"), lesson.task);
  find("#next").setAttribute("href", `#${lessons[index + 1]?.key ?? "play"}`);
  find("#stage").replaceChildren(template.content.cloneNode(true));
  attempt = new Attempt(find("#stage .sandbox"), lesson, (progress) => {
    const failed = `${gettext("Not quite. Try again.")} ${lesson.hint}`.trim();
    const messages = { trying: "", failed, solved: lesson.moral };
    showOrHideText(find("#verdict"), messages[progress]);
    find("#verdict").className = progress;
    find("#next").hidden = progress !== "solved";
    find("#solution").hidden = progress === "solved";
    scrollToVerdict();
    if (progress !== "solved") return;
    links[index]?.classList.add("solved");
    playSound("capture");
  });
}

// A count comes later, from the server, and pushes the verdict down.
new ResizeObserver(scrollToVerdict).observe(find("#stage"));
onClick("#again", () => attempt?.restart());
onClick("#solution", () => attempt?.showSolution());
addEventListener("hashchange", () => {
  openLesson();
  scrollTo(0, 0);
  find("main section:not([hidden]) h2").focus({ preventScroll: true });
});
openLesson();
