// A move is corrected in place, and the later moves stay where they are legal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openLiveStudy, SENDING_MS } from "./support/live-study.js";
import { goToMove, moves, openStudy } from "./support/study-pages.js";
import { refusal, rejudge, stepsOf } from "./support/study-server.js";
import {
  click,
  dots,
  isDisabled,
  isShown,
  keys,
  pick,
  press,
  server,
  text,
  wait,
} from "./support/study-tab.js";

const CORRECT = "/studies/correct/";

async function correct(number, point) {
  await goToMove(number);
  await click("#correct");
  await pick(point);
}

test("a move is replaced with its comment and its sequel kept, and that can be undone", async () => {
  server.always(CORRECT, rejudge);
  const steps = stepsOf("aa bb cc");
  steps[2].comment = "Kept";
  await openStudy({ steps });
  await correct(2, "ee");
  assert.deepEqual(moves(), ["1 1·1", "2 5·5", "3 3·3"]);
  assert.deepEqual([dots("red"), text("#comment-text")], ["ee", "Kept"]);
  await click("#undo");
  assert.deepEqual([moves()[1], text("#comment-text")], ["2 2·2", "Kept"]);
});

test("a later move that no longer fits leaves a gap, which its own colour fills", async () => {
  server.always(CORRECT, rejudge);
  const study = await openLiveStudy("aa bb cc dd ee");
  await correct(1, "dd");
  assert.match(text("#prompt"), /have left gaps: 4\./);
  await press("Fill the first gap");
  await pick("aa");
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, dots("red")], ["dd bb cc aa ee", "aa bb"]);

  await click("#undo", "#undo");
  await wait(SENDING_MS);
  assert.equal(study.stored, "aa bb cc dd ee");
});

test("a correction ends with Escape, Cancel or a step away, and the next move is ordinary", async () => {
  await openStudy({ steps: stepsOf("aa bb") });
  for (const leave of [() => keys("Escape"), () => press("Cancel"), () => goToMove(2)]) {
    await click("#correct");
    assert.equal(dots(), "aa");
    await leave();
    assert.deepEqual([dots(), isShown("#prompt")], ["aa bb", false]);
  }
  await pick("cc");
  assert.deepEqual(moves(), ["1 1·1", "2 2·2", "3 3·3"]);
});

test("a correction that is refused changes nothing, and can be tried again", async () => {
  server.next(CORRECT, refusal("Not there."), rejudge);
  await openStudy({ steps: stepsOf("aa bb") });
  await correct(1, "ee");
  assert.deepEqual([moves(), text("#refusal")], [["1 1·1", "2 2·2"], "Not there."]);
  await pick("ff");
  assert.deepEqual(moves(), ["1 6·6", "2 2·2"]);
});

test("neither the first position nor a set-up can be corrected", async () => {
  await openStudy();
  assert.ok(isDisabled("#correct"));
  await click("[data-tool=blue]");
  await pick("aa");
  await click("#correct");
  assert.deepEqual([isDisabled("#correct"), dots()], [true, "aa"]);
});

test("a board at a later move keeps its place when someone corrects an earlier one", async () => {
  const study = await openLiveStudy("aa bb cc");
  const step = { ...study.at("aa").step, dot: "ee", key: "1" };
  await study.edit({ type: "correct", node: "1", was: "Baa", step, later: [] });
  assert.deepEqual([dots(), text(".move-number")], ["bb cc ee", "3/3"]);
});
