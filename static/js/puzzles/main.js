import { find, findAll, onClick, pageData, setText, showOrHideText } from "../lib/dom.js";
import { formatSigned, formatText } from "../lib/format.js";
import { showHomeworkNote } from "../lib/homework-note.js";
import { playSound } from "../lib/sounds.js";
import { describeMark } from "../study/annotations.js";
import { marksOf } from "../study/links.js";
import { Attempt } from "./attempt.js";

/** @type {PuzzleData} */
const puzzle = pageData("puzzle");
// So that a reload, Back and a copied address all give this puzzle, and not the stream's next.
history.replaceState(null, "", puzzle.url);
// Which rings to close may be the very question.
delete document.documentElement.dataset.closing;
const choosesRings = puzzle.tree.variant === "territory";
const hasStop = puzzle.tree.variant === "no-territory";

const attempt = new Attempt(find("#stage .sandbox"), puzzle, (answer) => {
  if (answer) showStanding(answer);
  if (answer?.note) showHomeworkNote(answer.note);
  if (answer?.status === "solved") playSound("capture");
  draw();
});

function draw() {
  const { state, isClean, isBusy } = attempt;
  const isOver = state === "solved" || state === "shown";
  const messages = {
    trying: "",
    right: gettext("Correct. Keep going."),
    wrong: whyWrong(),
    solved: isClean ? gettext("Solved!") : gettext("Solved. You can try it again under Missed."),
    shown: whatIsShown(),
    hinted: choosesRings
      ? gettext("Pick the red dots in the marked rings, and then the marked point.")
      : gettext("The marked move is right."),
    "stop-hinted": gettext("STOP is safe here."),
  };
  const verdict = find("#verdict");
  const isNews = verdict.textContent !== messages[state];
  showOrHideText(verdict, messages[state]);
  verdict.className = state === "wrong" ? "failed" : "solved";
  if (isNews) verdict.scrollIntoView({ block: "nearest" });
  const left = formatText(gettext("Moves left: %(moves)s."), { moves: attempt.movesLeft });
  setText(find("#moves-left"), puzzle.moves > 1 && !isOver ? left : "");
  find("#retry").hidden = state !== "wrong";
  find("#hint").hidden = state === "wrong" || isOver;
  find("#solution").hidden = find("#stakes").hidden = isOver;
  for (const button of findAll("#retry, #hint, #solution")) button.ariaDisabled = `${isBusy}`;
  find("#stage .stop").ariaDisabled = `${isBusy || isOver || state === "wrong"}`;
  find("#about-puzzle").hidden = find("#study").hidden = !isOver;
  find("#next").classList.toggle("primary", isOver);
  /** @type {HTMLAnchorElement} */ (find("#study")).search = studyQuery();
}

function whyWrong() {
  const first = attempt.line[0]?.step;
  if (first?.kind === "move") {
    if (hasStop && !attempt.sequel.length)
      return gettext("No move was needed: STOP was already safe.");
    if (choosesRings && !first.realms.length) {
      return gettext("That closed no ring. Pick the red dots first, and then place your dot.");
    }
  }
  return gettext("That does not reach the goal. The board shows why.");
}

function whatIsShown() {
  if (!hasStop) {
    return gettext("This is a solution. You can try the puzzle again under Missed.");
  }
  return attempt.sequel[0]?.kind === "stop"
    ? gettext("STOP was already safe. You can try the puzzle again under Missed.")
    : gettext("The marked move makes STOP safe. You can try the puzzle again under Missed.");
}

/** @param {PuzzleAnswer} answer */
function showStanding({ standing, rating_change: change = 0 }) {
  if (!standing) return;
  for (const each of findAll("[data-standing]")) {
    setText(each, `${standing[each.dataset.standing ?? ""]}`);
  }
  if (puzzle.is_rated) setText(find("#rating-change"), formatSigned(change));
}

function studyQuery() {
  const { variant, width, height, set_up: setUp } = puzzle.tree;
  const line = attempt.line.map(({ text }) => text).join(",");
  const board = { variant, size: `${width}x${height}`, set_up: `${setUp.blue}.${setUp.red}`, line };
  const marks = marksOf(puzzle.tree.steps[0]?.marks);
  return `${new URLSearchParams(board)}&set_up_marks=${marks}&marks=${marks}`;
}

setText(find("#marked-group"), (puzzle.tree.steps[0]?.marks ?? []).map(describeMark).join(" "));
onClick("#retry", (button) => {
  const isByKey = button.matches(":focus-visible");
  attempt.retry();
  if (isByKey && button.hidden) find("#board").focus();
});
onClick("#hint", () => attempt.hint());
onClick("#solution", () => attempt.showSolution());
// On a phone the buttons are below the board, where their effect is.
onClick("#retry, #hint, #solution", () => find("#board").scrollIntoView({ block: "nearest" }));
draw();
