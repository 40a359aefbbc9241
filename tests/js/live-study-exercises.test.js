// An exercise hides its continuation and the computer, and checks the reader's moves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { chapterOf, openLiveStudy, READER, SENDING_MS } from "./support/live-study.js";
import { goToMove, moves } from "./support/study-pages.js";
import { LOST, stepsOf, withLine } from "./support/study-server.js";
import {
  click,
  dots,
  isShown,
  pick,
  press,
  server,
  text,
  visited,
  wait,
} from "./support/study-tab.js";

const REPLY_MS = 500;

/** After "aa bb", the answer is "cc dd ee". "ff" is refuted by "gg", and "hh" is accepted too. */
function openExercise(overview = READER, exercise = "2", page = {}) {
  const steps = withLine(withLine(stepsOf("aa bb cc dd ee"), "ff gg", 2), "hh", 2);
  steps[5].comment = "The point";
  steps[6].comment = "Too slow";
  return openLiveStudy("", { steps, overview, chapter: { exercise }, right: ["8"], ...page });
}

const ATTEMPTS = "/studies/s/chapters/s/attempt/";

function openAsPupil(answer = () => ({ is_solved: false, note: "Noted" })) {
  server.always(ATTEMPTS, answer);
  const more = `<p id="homework-note" data-address="${ATTEMPTS}" hidden><span></span></p>`;
  return openExercise(READER, "2", { more });
}

test("nothing of the answer is on the page, even when an editor adds to it", async () => {
  const study = await openExercise();
  await study.play("aa bb", "ii");
  await click("[data-step=last]");
  assert.deepEqual([moves(), dots(), text(".move-number")], [["1 1·1", "2 2·2"], "aa bb", "2/2"]);
  assert.deepEqual([isShown("#computer"), find(".reading").dataset.longest], [false, ""]);
  assert.match(text("#prompt"), /Find the move for Blue/);
});

test("right moves are answered until it is solved, and then all is shown", async () => {
  const study = await openExercise();
  await pick("cc");
  assert.deepEqual([moves().length, isShown("#computer")], [3, false]);
  await wait(REPLY_MS);
  assert.equal(dots(), "aa bb cc dd");
  assert.match(text("#prompt"), /Right so far/);
  await pick("ee");
  assert.match(text("#prompt"), /Solved!/);
  assert.deepEqual([moves().length, isShown("#computer"), study.sent], [8, true, []]);
  await press("Next chapter");
  assert.deepEqual(visited, ["/studies/s/?chapter=t"]);
});

test("a wrong move shows the author's refutation, and can be tried again", async () => {
  await openExercise();
  await pick("ff");
  assert.equal(text("#comment-text"), "Too slow");
  await wait(REPLY_MS);
  assert.equal(dots(), "aa bb ff gg");
  assert.match(text("#prompt"), /That is not the move/);
  await press("Try again");
  assert.deepEqual([dots(), isShown("#computer")], ["aa bb", false]);
  assert.equal(moves().includes("3 3·3"), false);
});

test("a move that the author has accepted solves it too", async () => {
  await openExercise();
  await pick("hh");
  assert.match(text("#prompt"), /Solved!/);
});

test("a move that the author did not foresee is wrong, and the answer can be asked for", async () => {
  await openExercise();
  await pick("cc");
  await wait(REPLY_MS);
  await pick("ii");
  assert.match(text("#prompt"), /That is not the move/);
  await press("Show the answer");
  assert.deepEqual([dots(), text("#comment-text")], ["aa bb cc dd ee", "The point"]);
});

test("the reply does not pull back a reader who has stepped away", async () => {
  await openExercise();
  await pick("cc");
  await goToMove(1);
  await wait(REPLY_MS);
  assert.equal(dots(), "aa");
  await press("Go to the exercise");
  assert.equal(dots(), "aa bb");
});

test("an editor sees it whole, and stores nothing while trying it as a reader", async () => {
  const study = await openExercise({});
  assert.equal(moves().length, 8);
  await click("#try-exercise");
  await pick("ii");
  await wait(SENDING_MS);
  assert.deepEqual([moves().length, study.sent], [3, []]);
  await click("#try-exercise");
  assert.equal(moves().length, 9);
});

test("an editor begins an exercise, accepts only a side move of the reader's, and ends it", async () => {
  const study = await openExercise({}, null);
  await goToMove(2);
  await click("#set-exercise");
  await study.revise({ chapters: [chapterOf("s", { exercise: "2" })] });
  for (const move of ["3 3·3", "4 7·7"]) {
    await press(move);
    assert.equal(find("#accept-move").disabled, true);
  }
  await press("3 6·6");
  await click("#accept-move", "#end-exercise");
  await wait(SENDING_MS);
  assert.deepEqual(
    study.sent.map(({ type, node }) => `${type} ${node}`),
    ["exercise 2", "accept 6", "exercise null"],
  );
  assert.equal(study.at("aa bb ff").is_right, true);
});

test("an exercise that is begun offline is not called saved, and the next page sends it", async () => {
  const study = await openExercise({}, null);
  study.goOffline();
  await press("3 8·8");
  await click("#set-exercise");
  await wait(SENDING_MS);
  assert.match(text("#save-status"), /not yet sent: 1/);
  await study.open();
  await press("3 8·8");
  assert.equal(find("#accept-move").checked, true);
  await wait(SENDING_MS);
  assert.deepEqual([study.exercise, text("#save-status")], ["8", "All edits are saved."]);
});

test("an exercise that begins elsewhere does not stop a follower from following", async () => {
  const study = await openExercise({ ...READER, presenter: "Ala" }, null);
  await study.gather();
  await study.edit({ type: "show", node: "1" });
  await study.revise({ chapters: [chapterOf("s", { exercise: "2" })] });
  await study.edit({ type: "show", node: "3" });
  assert.deepEqual([dots(), moves().length], ["aa bb cc", 3]);
});

test("an exercise that is ended shows its moves", async () => {
  const study = await openExercise();
  await study.revise({ chapters: [chapterOf("s")] });
  assert.deepEqual([moves().length, isShown("#computer"), isShown("#prompt")], [8, true, false]);
});

test("its author opens it at the question, where the class will follow", async () => {
  await openExercise({ is_editor: true });
  assert.equal(text(".move-number"), "2/5");
});

test("a pupil's moves go to the server, again if they are lost", async () => {
  const answers = [LOST];
  await openAsPupil(() => answers.pop() ?? { note: "Noted" });
  await pick("cc");
  await wait(REPLY_MS);
  await pick("ee");
  assert.match(text("#homework-note"), /has not reached the server/);
  await wait(3000);
  const sent = server.bodies(ATTEMPTS).map(({ steps }) => steps.join(" "));
  assert.deepEqual([sent, text("#homework-note")], [["Bcc", "Bcc", "Bcc Wdd Bee"], "Noted"]);
});

test("a pupil who has asked for the answer is reported as helped, and no more", async () => {
  await openAsPupil();
  await press("Show the answer");
  await click("[data-step=last]");
  assert.deepEqual(server.bodies(ATTEMPTS), [{ is_helped: true }]);
});

test("a presenter who shows a right move helps a pupil, and a wrong one does not", async () => {
  const study = await openAsPupil();
  await study.tell({ type: "presence", nicks: [], count: 2, pages: 2, has_presenter: true });
  await study.edit({ type: "show", node: "6" });
  assert.deepEqual([dots(), server.bodies(ATTEMPTS)], ["aa bb ff", []]);
  await study.edit({ type: "show", node: "3" });
  assert.deepEqual(server.bodies(ATTEMPTS), [{ is_helped: true }]);
});

test("a pupil who comes for homework is not taken along by a presenter", async () => {
  const study = await openExercise(READER, "2", { url: "/studies/s/?chapter=s&alone" });
  await study.tell({ type: "presence", nicks: [], count: 2, pages: 2, has_presenter: true });
  await study.edit({ type: "show", node: "3" });
  assert.equal(dots(), "aa bb");
});
