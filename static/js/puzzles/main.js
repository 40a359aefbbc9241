import { find, findAll, onClick, pageData, setText, showOrHideText } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { playSound } from "../lib/sounds.js";
import { Go } from "./go.js";

/** @type {import("./go.js").Puzzle} */
const puzzle = pageData("puzzle");
// So that a reload, Back and a copied address all give this puzzle, and not the stream's next.
history.replaceState(null, "", puzzle.url);
// Which rings to close may be the very question.
delete document.documentElement.dataset.closing;

const go = new Go(find("#stage .sandbox"), puzzle, (answer) => {
  if (answer) showStanding(answer);
  if (answer?.status === "solved") playSound("capture");
  draw();
});

function draw() {
  const { state, isClean, isBusy } = go;
  const isOver = state === "solved" || state === "shown";
  const messages = {
    trying: "",
    right: gettext("Right. Go on."),
    wrong: whyWrong(),
    solved: isClean
      ? gettext("Solved!")
      : gettext("Solved. It will wait under Missed, for another go."),
    shown: gettext("This is a solution. The puzzle will wait under Missed, for another go."),
    hinted: gettext("The marked move is right."),
    "stop-hinted": gettext("STOP is safe here."),
  };
  const verdict = find("#verdict");
  const isNews = verdict.textContent !== messages[state];
  showOrHideText(verdict, messages[state]);
  verdict.className = state === "wrong" ? "failed" : "solved";
  if (isNews) verdict.scrollIntoView({ block: "nearest" });
  const left = formatText(gettext("Moves left: %(moves)s."), { moves: go.movesLeft });
  setText(find("#moves-left"), puzzle.moves > 1 && !isOver ? left : "");
  find("#retry").hidden = state !== "wrong";
  find("#hint").hidden = state === "wrong" || isOver;
  find("#solution").hidden = find("#stakes").hidden = isOver;
  for (const button of findAll("#retry, #hint, #solution")) button.ariaDisabled = `${isBusy}`;
  find("#about-puzzle").hidden = find("#study").hidden = !isOver;
  find("#next").classList.toggle("primary", isOver);
  /** @type {HTMLAnchorElement} */ (find("#study")).search = studyQuery();
}

function whyWrong() {
  if (
    !go.hasSequel &&
    go.line.at(-1)?.step.kind === "move" &&
    puzzle.tree.variant === "no-territory"
  ) {
    return gettext("No move was needed: STOP was already safe.");
  }
  return gettext("That does not reach the goal. The board shows why.");
}

/** @param {import("./go.js").Answer} answer */
function showStanding({ standing, rating_change: change = 0 }) {
  if (!standing) return;
  for (const each of findAll("[data-standing]")) {
    setText(each, `${standing[each.dataset.standing ?? ""]}`);
  }
  if (puzzle.is_rated) setText(find("#rating-change"), change < 0 ? `−${-change}` : `+${change}`);
}

function studyQuery() {
  const { variant, width, height, set_up: setUp } = puzzle.tree;
  const line = [`S${setUp.blue}.${setUp.red}..B`, ...go.line.map(({ text }) => text)].join(",");
  return `${new URLSearchParams({ variant, size: `${width}x${height}`, line })}`;
}

onClick("#retry", () => go.retry());
onClick("#hint", () => go.hint());
onClick("#solution", () => go.showSolution());
// On a phone the buttons are below the board, where their effect is.
onClick("#retry, #hint, #solution", () => find("#board").scrollIntoView({ block: "nearest" }));
draw();
