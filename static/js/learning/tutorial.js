import { find, findAll, onClick, pageData, setText, showLine } from "../lib/dom.js";
import { sound } from "../lib/sounds.js";
import { Attempt } from "./attempt.js";

/** @type {import("./attempt.js").Lesson[]} */
const lessons = pageData("lessons");
const template = /** @type {HTMLTemplateElement} */ (find("#sandbox"));
/** @type {Attempt | undefined} */
let attempt;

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
  find("#graduation").hidden = Boolean(lesson);
  const links = findAll(".progress a");
  for (const link of links) link.ariaCurrent = link === links[index] ? "step" : null;
  if (!lesson) return;
  setText(find("#lesson h2"), lesson.title);
  setText(find("#task"), lesson.task);
  find("#next").setAttribute("href", `#${lessons[index + 1]?.key ?? "play"}`);
  find("#stage").replaceChildren(template.content.cloneNode(true));
  attempt = new Attempt(find("#stage .sandbox"), lesson, (progress) => {
    const words = { trying: "", failed: gettext("Not quite. Try again."), solved: lesson.moral };
    showLine(find("#verdict"), words[progress]);
    find("#verdict").className = progress;
    find("#next").hidden = progress !== "solved";
    find("#solution").hidden = progress === "solved";
    if (progress !== "solved") return;
    links[index]?.classList.add("solved");
    sound("capture");
  });
}

onClick("#again", () => attempt?.restart());
onClick("#solution", () => attempt?.showSolution());
addEventListener("hashchange", () => {
  open();
  find("main section:not([hidden]) h2").focus({ preventScroll: true });
});
open();
