import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { openPuzzle } from "./support/study-pages.js";
import { LOST, RING, ROOT, stepsOf, treeOf } from "./support/study-server.js";
import {
  click,
  dots,
  isDisabled,
  isShown,
  pick,
  points,
  press,
  server,
  text,
  wait,
} from "./support/study-tab.js";

const ANSWER = "/puzzles/one/answer/";
const STEP_MS = 650;

function open(variant = "old-standard", more = {}) {
  const root = { ...ROOT, marks: [{ point: "cc", shape: "triangle" }] };
  const tree = treeOf([root], { variant, set_up: { blue: "cbbcdc", red: "cc" } });
  const addresses = { url: "/puzzles/one/", answer_url: ANSWER };
  return openPuzzle({ tree, moves: 2, is_rated: true, ...addresses, ...more });
}

/** An answer that plays `sequel` after the turns of `line`. */
function answer(status, line = "", sequel = "", more = {}) {
  return { status, steps: stepsOf(`${line} ${sequel}`).slice(stepsOf(line).length), ...more };
}

test("a puzzle takes its own address, and reads its marks out", async () => {
  await open();
  assert.equal(location.pathname, "/puzzles/one/");
  assert.deepEqual(
    [points(".triangle"), text("#marked-group")],
    ["cc", "column 3, row 3: triangle."],
  );
  assert.deepEqual([text("#moves-left"), isShown(".stop")], ["Moves left: 2.", false]);
});

test("right moves are answered until it is solved, and the study board gets them", async () => {
  const standing = { standing: { streak: 1 }, rating_change: 12 };
  server.next(ANSWER, answer("right", "ee", "ff"), answer("solved", "", "", standing));
  await open();
  await pick("ee gg");
  await wait(STEP_MS);
  assert.deepEqual([dots("red"), text("#verdict")], ["cc ff", "Correct. Keep going."]);
  assert.equal(text("#moves-left"), "Moves left: 1.");

  await pick("cd");
  assert.deepEqual(server.bodies(ANSWER), [
    { moves: ["ee"], asks_for: "verdict", is_clean: true },
    { moves: ["ee", "cd"], asks_for: "verdict", is_clean: true },
  ]);
  assert.deepEqual(
    [text("#verdict"), text("[data-standing], #rating-change")],
    ["Solved!", "1 +12"],
  );
  assert.deepEqual(["#study", "#about-puzzle", "#hint"].map(isShown), [true, true, false]);
  assert.deepEqual(Object.fromEntries(new URL(find("#study").href).searchParams), {
    variant: "old-standard",
    size: "9x9",
    set_up: "cbbcdc.cc",
    line: "Bee,Wff,Bcd",
    set_up_marks: "TRcc",
    marks: "TRcc",
  });
});

test("a mistake is refuted, and a solution after it is not clean", async () => {
  const standing = { standing: { streak: 0 }, rating_change: -9 };
  server.next(ANSWER, answer("wrong", "gg", "cd", standing), answer("solved"));
  await open();
  await pick("gg");
  await click("#retry");
  assert.ok(isDisabled("#retry"));
  await wait(STEP_MS);
  assert.deepEqual([dots("red"), text("#rating-change")], ["cc cd", "−9"]);
  assert.match(text("#verdict"), /does not reach the goal/);

  await click("#retry");
  assert.deepEqual([dots(), text("#verdict")], ["bc cb cc dc", ""]);
  await pick("cd");
  assert.equal(server.bodies(ANSWER)[1].is_clean, false);
  assert.match(text("#verdict"), /^Solved\. You can try it again/);
});

test("a click on the board takes a refuted move back too", async () => {
  server.next(ANSWER, answer("wrong"));
  await open();
  await pick("gg hh");
  assert.deepEqual([dots(), isShown("#retry")], ["bc cb cc dc", false]);
});

test("a second try shows no change of rating", async () => {
  server.next(ANSWER, answer("solved", "", "", { standing: { streak: 3 } }));
  await open("old-standard", { is_rated: false });
  await pick("cd");
  assert.deepEqual([text("[data-standing]"), text("#rating-change")], ["3", ""]);
});

test("a move whose verdict is lost can be played again", async () => {
  server.next(ANSWER, LOST, answer("solved"));
  await open();
  await pick("cd");
  assert.match(text("#refusal"), /did not answer/);
  await pick("cd");
  assert.equal(text("#verdict"), "Solved!");
});

test("a hint is asked for once, marks the move and reads it out", async () => {
  const release = server.hold(ANSWER, answer("shown", "", "cd"));
  await open();
  await click("#hint", "#hint", "#solution");
  release();
  await wait();
  assert.deepEqual(server.bodies(ANSWER), [{ moves: [], asks_for: "hint", is_clean: true }]);
  assert.deepEqual([points(".hinted"), text(".announcements")], ["cd", "column 3, row 4."]);
  assert.deepEqual([text("#verdict"), dots("blue")], ["The marked move is right.", "bc cb dc"]);
});

test("the solution is played from the last right move", async () => {
  const solution = answer("shown", "ee ff", `cd.${RING}`);
  server.next(ANSWER, answer("right", "ee", "ff"), answer("wrong"), solution);
  await open();
  await pick("ee");
  await wait(STEP_MS);
  await pick("gg");
  await click("#solution");
  await wait(STEP_MS);
  assert.deepEqual(server.bodies(ANSWER)[2].moves, ["ee"]);
  assert.deepEqual([dots("blue"), points(".dead")], ["bc cb cd dc ee", "cc"]);
  assert.match(text("#verdict"), /^This is a solution/);
});

test("STOP is an answer, and a hint may say so", async () => {
  server.next(ANSWER, answer("wrong"), answer("shown", "", "stop"), answer("solved"));
  await open("no-territory");
  await pick("gg");
  assert.equal(text("#verdict"), "No move was needed: STOP was already safe.");
  await click("#retry", "#hint");
  assert.equal(text("#verdict"), "STOP is safe here.");
  await press("STOP");
  assert.deepEqual(server.bodies(ANSWER)[2].moves, ["stop"]);
});

for (const [solution, words, marked] of [
  ["stop", /^STOP was already safe/, ""],
  ["cd stop", /^The marked move makes STOP safe/, "cd"],
]) {
  test(`the solution "${solution}" says whether STOP needed a move`, async () => {
    server.next(ANSWER, answer("shown", "", solution));
    await open("no-territory");
    await click("#solution");
    await wait(2 * STEP_MS);
    assert.match(text("#verdict"), words);
    assert.deepEqual([points(".hinted"), isDisabled(".stop")], [marked, true]);
  });
}

test("on territory rules a hint and a verdict say that rings must be picked", async () => {
  server.next(ANSWER, answer("shown", "", `cd.${RING}`), answer("wrong"));
  await open("territory");
  await click("#hint");
  assert.match(text("#verdict"), /^Pick the red dots in the marked rings/);
  assert.equal(findAll(".hinted").length, 2);
  await pick("cd");
  assert.match(text("#verdict"), /^That closed no ring/);
  assert.equal(findAll(".hinted").length, 0);
});

test("one who prefers to close everything still chooses the rings", async () => {
  server.next(ANSWER, answer("solved"));
  document.documentElement.dataset.closing = "all";
  await open("territory");
  await pick("cb dc cd bc cb cd");
  assert.equal(server.bodies("/studies/judge/")[0].choice.enclose_all, false);
  assert.deepEqual(server.bodies(ANSWER)[0].moves, [`cd.${RING}`]);
});
