// The parts of the templates that the scripts of the study board, lessons and puzzles look for.
import { stepsOf, treeOf, withLine } from "./study-server.js";
import { fill, openPage, texts } from "./study-tab.js";

const each = (names, markup) => names.split(" ").map(markup).join("");
export const buttons = (ids) => each(ids, (id) => `<button type="button" id="${id}"></button>`);
export const notes = (ids) => each(ids, (id) => `<p id="${id}" hidden></p>`);

const BOARD = `
  <div class="board-frame">
    <svg id="board" class="board" tabindex="0"></svg>
    <div class="announcements"></div><div class="under-cursor"></div>
  </div>
  <p class="refusal of-move" id="refusal" hidden></p>
  <div class="prompt" id="prompt" tabindex="-1" hidden></div>`;

const TOOLS =
  "move:M blue:B red:R empty:E triangle:T square:S circle:C cross:X letter:A number:N text:F unmark:D";

export const STUDY = `
  ${each(
    "blue red",
    (colour) => `<div id="seat-${colour}" class="seat">
      <span class="captured"></span><small class="delay"></small><span class="clock"></span></div>`,
  )}
  ${BOARD}
  ${each("first back play forward last capture", (step) => `<button data-step="${step}"></button>`)}
  <input class="slider" type="range" min="0"><span class="move-number"></span>
  <div id="backup" hidden><ul></ul></div>
  <div id="comments" hidden>
    <div class="reading"><p id="comment-text"></p></div>
    <textarea id="comment"></textarea>${buttons("comment-done")}
  </div>
  <p id="marks-text"></p>
  <div id="tools">
    ${each(TOOLS, (tool) => {
      const [name, key] = tool.split(":");
      return `<button data-tool="${name}" aria-keyshortcuts="${key}"></button>`;
    })}
    ${each("blue red", (colour) => `<button data-to-move="${colour}"></button>`)}
    <input id="label-text" hidden><p id="tool-name"></p>${buttons("undo redo edit-comment")}
  </div>
  ${each("suggest show-ownership show-numbers show-pools", (id) => `<input type="checkbox" id="${id}">`)}
  <div id="analysis" data-game="game">
    <div id="advice" hidden>
      <p id="prospects"></p><p id="ownership-key"></p>
      <div id="no-advice" hidden><p class="refusal"></p>${buttons("analyse-again")}</div>
      <div id="suggestions">${"<button hidden></button>".repeat(4)}</div>
    </div>
  </div>
  <div id="moves"></div>${buttons("stop back-to-main promote remove correct discard download")}
  <select id="plot"><option value="lead"></option>
    ${each("spent expected-lead win-chance", (name) => `<option value="${name}" hidden disabled></option>`)}
  </select>
  <b id="plot-value"></b><button id="edit" aria-pressed="false"></button>
  <div id="graph"><svg></svg><small id="plot-max"></small><div class="flags"></div></div><div id="count"></div>
  <button data-play-from="/invitations/new/"></button>
  <input id="link">
  <a id="log-in" href="/accounts/login/"></a><a id="away" href="/games/"></a>
  ${notes("no-leads no-game unsaved not-remembered save-error")}`;

export const REVIEW = `
  <section id="review-sheet" data-state="idle" tabindex="-1"
    data-address="/review/" data-try-address="/try/">
    ${buttons("review")}<progress id="review-progress"></progress><p id="review-status"></p>
    <p id="review-offline" hidden>Trying again</p>
    <div id="mistakes"></div>
    ${notes("no-review")}
  </section>`;

export const SANDBOX = `
  <div class="sandbox">
    ${BOARD}
    <div class="confirm" hidden>
      <output></output><button data-preview="confirm" class="primary">Confirm</button>
    </div>
    <div class="scores">
      <span class="blue"><b></b></span><span class="red"><b></b></span>
      <button class="stop" hidden>STOP</button><button class="again">Start again</button>
    </div>
    <div class="count"></div>
  </div>`;

/**
 * Opens a board that stays in the browser, at the end of `linked`, the line that its address adds
 * to the stored `steps`.
 */
export function openStudy(options = {}) {
  const { user = "", markup = "", url = "/studies/new/", how, isGuest, keepsAtOnce } = options;
  const flags = `${isGuest ? "data-guest" : ""} ${keepsAtOnce ? "data-keeps-at-once" : ""}`;
  const form = `<form id="save-form" data-user="${user}" ${flags}>
    <input name="title" value="Study"><button id="save"></button></form>`;
  const page = `<div class="table">${STUDY}${form}${markup}</div>`;
  return openPage("study/main.js", page, { "board-data": boardData(options) }, { url, how });
}

export function boardData({ steps = stepsOf(""), linked = "", tree, shown, data }) {
  const all = withLine(steps, linked, shown);
  return {
    tree: treeOf(steps, tree),
    linked_steps: all.slice(steps.length),
    shown: linked ? all.length - 1 : (shown ?? all.length - 1),
    shown_marks: [],
    query: "",
    komi: 0,
    final_count: null,
    ...data,
  };
}

export async function openStudyList(user = "") {
  const markup = `<section id="unsaved-work" data-user="${user}" hidden><ul></ul></section>
    <section id="lost-edits" hidden><ul></ul></section>`;
  await openPage("pages/unsaved-studies.js", markup, {});
  dispatchEvent(new Event("pageshow"));
}

export function moves() {
  return texts("#moves button");
}

export function goToMove(number) {
  return fill(".slider", `${number}`);
}

export function openTutorial(lessons, key = "") {
  const markup = `
    <nav class="progress">${lessons.map((lesson) => `<a href="#${lesson.key}"></a>`).join("")}</nav>
    <section id="lesson">
      <h2 tabindex="-1"></h2><p id="task"></p><div id="stage"></div>
      ${notes("verdict")}<a id="next" hidden></a>${buttons("again solution")}
    </section>
    <section id="tutorial-end" hidden><h2 tabindex="-1"></h2></section>
    <template id="sandbox">${SANDBOX}</template>`;
  return openPage("learning/tutorial.js", markup, { lessons }, { url: `/learn/#${key}` });
}

export function openPuzzle(puzzle) {
  const markup = `
    <span id="moves-left"></span><p id="marked-group"></p><div id="stage">${SANDBOX}</div>
    ${notes("verdict about-puzzle")}${buttons("retry hint solution")}<p id="stakes"></p>
    <a id="next"></a><a id="study" href="/studies/new/" hidden></a>
    <span data-standing="streak">0</span><small id="rating-change"></small>`;
  return openPage("puzzles/main.js", markup, { puzzle }, { url: "/puzzles/" });
}

export function choosePlot(name) {
  const choice = document.querySelector("#plot");
  choice.value = name;
  choice.dispatchEvent(new Event("change"));
}
