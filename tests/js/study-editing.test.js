// Trying moves, setting up positions, marking them, writing comments, and undoing all that.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { goToMove, moves, openStudy } from "./support/study-pages.js";
import { RING, refusal, stepsOf } from "./support/study-server.js";
import {
  click,
  dots,
  fill,
  isDisabled,
  isShown,
  keys,
  pick,
  point,
  points,
  server,
  text,
  texts,
  wait,
} from "./support/study-tab.js";

const NO_TERRITORY = { variant: "no-territory" };

async function use(tool, line) {
  await click(`[data-tool=${tool}]`);
  await pick(line);
}

/** By point: a label's text, or a shape's name. */
function marks() {
  const nameOf = (mark) => mark.textContent || mark.classList[1];
  const shown = findAll(".board .mark");
  return Object.fromEntries(shown.map((mark) => [mark.getAttribute("data-point"), nameOf(mark)]));
}

test("a tried move waits for the server, which may refuse it", async () => {
  await openStudy({ linked: "aa", tree: NO_TERRITORY });
  const answer = server.hold("/studies/judge/", refusal("Not there."));
  await pick("bb cc");
  assert.deepEqual([dots(), points(".dot.red.pending")], ["aa", "bb"]);
  answer();
  await wait();
  assert.deepEqual([dots(), points(".pending"), text("#refusal")], ["aa", "", "Not there."]);

  await pick("cc");
  assert.deepEqual([dots(), text("#refusal")], ["aa cc", ""]);
});

test("a move that the tree has is followed, and is no edit", async () => {
  await openStudy({ steps: stepsOf("aa bb"), shown: 1 });
  await pick("bb");
  assert.deepEqual([moves(), dots(), isDisabled("#undo")], [["1 1·1", "2 2·2"], "aa bb", true]);
});

test("STOP pressed again before its answer stops once", async () => {
  await openStudy({ linked: "aa bb", tree: NO_TERRITORY });
  const answer = server.hold("/studies/judge/");
  await click("#stop", "#stop");
  answer();
  await wait();
  assert.deepEqual(moves(), ["1 1·1", "2 2·2", "3 STOP"]);
});

test("edits made while an answer is awaited follow it in order", async () => {
  await openStudy({ linked: "aa" });
  const answer = server.hold("/studies/judge/");
  await pick("bb");
  await use("triangle", "ee");
  await use("blue", "ff");
  assert.equal(points(".pending"), "bb ff");
  answer();
  await wait();
  assert.deepEqual([moves(), marks()], [["1 1·1", "2 2·2", "Set-up"], {}]);
  await click("[data-step=back]");
  assert.deepEqual(marks(), { ee: "triangle" });
});

test("every edit can be undone and redone", async () => {
  await openStudy({ linked: "aa bb cc" });
  await click("[data-step=back]", "#remove");
  assert.deepEqual(moves(), ["1 1·1"]);
  await keys("Control+z");
  assert.equal(dots(), "aa bb");

  await pick("dd");
  await click("#promote", "#edit-comment");
  await fill("#comment", "Better");
  await click("#comment-done", "#discard");
  const state = () => [text("#comment-text"), text("#moves button")];
  const states = [];
  for (let edit = 0; edit < 4; edit++) {
    states.push(state());
    await click("#undo");
  }
  assert.deepEqual(states, [
    ["", ""],
    ["Better", "1 1·1 2 2·2 3 4·4 3 3·3"],
    ["", "1 1·1 2 2·2 3 4·4 3 3·3"],
    ["", "1 1·1 2 2·2 3 3·3 3 4·4"],
  ]);
  assert.ok(isDisabled("#undo"));
  for (const expected of states.reverse()) {
    await click("#redo");
    assert.deepEqual(state(), expected);
  }
  assert.ok(isDisabled("#redo"));
});

test("dots set up one after another make one step, and no tool toggles", async () => {
  await openStudy();
  await use("blue", "cb bc hh hh");
  await use("triangle", "cc cc");
  await use("red", "cc hh gg");
  await use("empty", "gg");
  await click("[data-to-move=red]");
  await use("letter", "cd cd ee");
  await fill("#label-text", "5%2C, &ż");
  await use("text", "gb");

  assert.deepEqual([moves(), dots("blue"), dots("red")], [["Set-up"], "bc cb", "cc hh"]);
  assert.deepEqual(marks(), { cc: "triangle", cd: "A", ee: "B", gb: "5%2C, &ż" });
  assert.equal(find(".to-move").id, "seat-red");
  assert.equal(
    new URL(find("#link").value).search,
    "?move=0&line=Scbbc.cchh..W&marks=TRcc,LBcdA,LBeeB,LBgb5%25252C%252C+%26%C5%BC",
  );
});

test("erasing a ring's dot opens its realm in that line only", async () => {
  await openStudy({ linked: `cb cc bc gg dc gh cd.${RING}`, tree: NO_TERRITORY });
  await use("empty", "cb");
  assert.equal(findAll(".realm, .dead").length, 0);
  await use("move", "cb");
  assert.equal(dots("red"), "cb cc gg gh");

  await goToMove(7);
  assert.deepEqual([dots("red"), points(".dead"), findAll(".realm").length], ["cc gg gh", "cc", 1]);
});

test("a set-up that moves follow is left alone, and one that is emptied goes", async () => {
  await openStudy({ tree: NO_TERRITORY });
  await use("red", "aa");
  await use("move", "bb");
  await click("[data-step=back]");
  await use("blue", "hh");
  assert.deepEqual(moves(), ["Set-up", "1 2·2", "Set-up"]);

  await use("empty", "hh");
  assert.deepEqual(moves(), ["Set-up", "1 2·2"]);
  await click("#stop");
  await pick("cc");
  assert.deepEqual(moves(), ["Set-up", "1 2·2", "1 STOP", "2 3·3"]);
});

test("a tool shows under the mouse what a click would do", async () => {
  await openStudy();
  await click("[data-tool=red]");
  point(find("#board"), "pointermove", { clientX: 2, clientY: 1 });
  assert.equal(points(".dot.red.ghost"), "cb");
  await click("[data-tool=cross]");
  assert.deepEqual([points(".ghost"), points(".highlight")], ["", "cb"]);
});

test("a label needs its text", async () => {
  await openStudy();
  await use("text", "aa");
  assert.deepEqual([marks(), text("#refusal")], [{}, "Type the label's text first."]);
});

test("the tools work from the keyboard", async () => {
  await openStudy();
  find("#board").focus();
  await keys("r Enter ArrowRight b Enter n Enter ArrowDown Enter f");
  assert.equal(document.activeElement.id, "label-text");
  await fill("#label-text", "ko");
  await keys("Enter ArrowDown Enter");
  assert.deepEqual(marks(), { fe: "1", ff: "2", fg: "ko" });
  assert.equal(texts(".announcements p").at(-1), "column 6, row 7: label ko.");

  await keys("d Enter Control+z Control+z Control+Shift+z ArrowUp Enter Escape");
  assert.deepEqual(marks(), { fe: "1", fg: "ko" });
  await pick("aa");
  assert.deepEqual(moves(), ["Set-up", "1 1·1"]);
});

test("a tool's key does nothing away from the board, or with Control", async () => {
  await openStudy();
  await keys("r");
  find("#board").focus();
  await keys("Control+r");
  await pick("aa");
  assert.deepEqual(moves(), ["1 1·1"]);
});

test("a comment is kept when its writer steps away, and is undone whole", async () => {
  await openStudy({ linked: "aa bb" });
  await click("#edit-comment");
  await fill("#comment", "<b>Wh");
  await fill("#comment", "<b>Why?");
  await click("[data-step=back]");
  assert.deepEqual([findAll(".editing").length, text("#edit-comment")], [0, "Add a comment"]);

  await click("[data-step=forward]");
  assert.deepEqual([text("#comment-text"), texts("#moves .commented")], ["<b>Why?", ["2 2·2"]]);
  assert.equal(find(".reading").dataset.longest, "<b>Why?");
  await click("#undo");
  assert.equal(isShown("#comments"), false);
});

test("Escape closes a comment, and gives the focus back", async () => {
  await openStudy();
  await click("#edit-comment");
  await keys("Enter");
  assert.equal(document.activeElement.id, "comment");
  await keys("Escape");
  assert.deepEqual([document.activeElement.id, isShown("#comments")], ["edit-comment", false]);
});
