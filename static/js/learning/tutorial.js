import { find, findAll, onClick, pageData, setText, showLine } from "../lib/dom.js";
import { sound } from "../lib/sounds.js";
import { Attempt } from "./attempt.js";

/** @type {import("./attempt.js").Lesson[]} */
const lessons = pageData("lessons");
const template = /** @type {HTMLTemplateElement} */ (find("#sandbox"));
/** @type {Attempt | undefined} */
let attempt;

/** On a phone it is below the board. Scrolling to a hidden element does nothing. */
function revealVerdict() {
  for (const each of ["#verdict", "#next"]) find(each).scrollIntoView({ block: "nearest" });
}

function open() {
  const key = location.hash.slice(1);
  const index =
    key === "play"
      ? lessons.length
      : Math.max(
          0,
          lessons.findIndex((each) => each.key === key),
        );
  const lesson = lessons[index];
  attempt?.leave();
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
    const words = { trying: "", failed, solved: lesson.moral };
    showLine(find("#verdict"), words[progress]);
    find("#verdict").className = progress;
    find("#next").hidden = progress !== "solved";
    find("#solution").hidden = progress === "solved";
    revealVerdict();
    if (progress !== "solved") return;
    links[index]?.classList.add("solved");
    sound("capture");
  });
}

// A count comes later, from the server, and pushes the verdict down.
new ResizeObserver(revealVerdict).observe(find("#stage"));
onClick("#again", () => attempt?.restart());
onClick("#solution", () => attempt?.showSolution());
addEventListener("hashchange", () => {
  open();
  scrollTo(0, 0);
  find("main section:not([hidden]) h2").focus({ preventScroll: true });
});
open();
