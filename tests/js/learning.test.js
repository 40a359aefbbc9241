// The tutorial, and the boards on the page of rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { openTutorial, SANDBOX } from "./support/study-pages.js";
import { LOST, RING, stepsOf, treeOf } from "./support/study-server.js";
import {
  click,
  dots,
  isShown,
  openPage,
  pick,
  points,
  press,
  server,
  text,
  texts,
  wait,
} from "./support/study-tab.js";

const NO_TERRITORY = { variant: "no-territory" };
const [SOLVED, FAILED] = ["solved", "failed"].map((progress) => ({ progress, reply: null }));

function lesson(key, tree, more) {
  const words = { title: `On ${key}`, task: `Try ${key}.`, moral: "Well done.", hint: "Look." };
  return { key, ...words, tree, start: 0, shows_count: false, ...more };
}

const LESSONS = [
  lesson("capture", treeOf(stepsOf("aa bb dd ee"), NO_TERRITORY), { start: 2 }),
  lesson("count", treeOf(stepsOf("cd"), { set_up: { blue: "cbdcbc", red: "cc" } }), {
    shows_count: true,
  }),
];

async function goTo(hash) {
  history.replaceState(null, "", hash);
  dispatchEvent(new Event("hashchange"));
  await wait();
}

test("solving each lesson leads to the next, and the last to the end", async () => {
  server.always("/learn/", SOLVED);
  await openTutorial(LESSONS);
  for (const { title, task } of LESSONS) {
    assert.deepEqual([text("#lesson h2"), text("#task"), isShown("#next")], [title, task, false]);
    await pick("ff");
    assert.deepEqual([text("#verdict"), isShown("#next")], ["Well done.", true]);
    await goTo(find("#next").getAttribute("href"));
  }
  assert.deepEqual([isShown("#lesson"), isShown("#tutorial-end")], [false, true]);
  assert.equal(findAll(".progress .solved").length, 2);
  assert.equal(document.activeElement.parentElement.id, "tutorial-end");
});

test("a solved lesson takes no more dots, and shows its count if it is about one", async () => {
  server.always("/learn/", SOLVED);
  await openTutorial(LESSONS, "count");
  await wait(200);
  assert.equal(text(".count"), "");
  await pick("ff gg");
  assert.deepEqual([dots(), text(".count b")], ["bc cb cc dc ff", "Red wins by 1 dot"]);
});

test("the server is told the learner's own turns, and whether a ring was drawn", async () => {
  server.always("/learn/", SOLVED);
  await openTutorial(LESSONS);
  await pick("ff");
  await goTo("#count");
  await pick("cb dc cd bc cb cd");
  assert.deepEqual(server.bodies("/learn/"), [
    { lesson: "capture", line: ["Bff"], has_drawn_ring: false },
    { lesson: "count", line: [`Bcd.${RING}`], has_drawn_ring: true },
  ]);
});

test("Red replies after a moment, and the learner goes on", async () => {
  server.next("/learn/", { progress: "trying", reply: stepsOf("ff gg")[2] }, SOLVED);
  await openTutorial(LESSONS);
  await pick("ff hh");
  assert.equal(dots(), "aa bb ff");
  await wait(700);
  assert.equal(dots(), "aa bb ff gg");
  assert.match(text(".announcements"), /Red: column 7, row 7\./);
  await press("STOP");
  assert.deepEqual(server.bodies("/learn/")[1].line, ["Bff", "Wgg", "Bstop"]);
});

test("a wrong dot goes by itself", async () => {
  server.always("/learn/", FAILED);
  await openTutorial(LESSONS);
  await pick("ff");
  await wait(1900);
  assert.deepEqual([dots(), text("#verdict")], ["aa bb ff", "Not quite. Try again. Look."]);
  await wait(100);
  assert.equal(dots(), "aa bb");
});

test("the board takes another try straight after a wrong dot", async () => {
  server.next("/learn/", FAILED, SOLVED);
  await openTutorial(LESSONS);
  await pick("ff dd");
  await wait(2000);
  assert.deepEqual([dots(), text("#verdict")], ["aa bb dd", "Well done."]);
});

test("a turn whose verdict is lost can be played again", async () => {
  server.next("/learn/", LOST, SOLVED);
  await openTutorial(LESSONS);
  await pick("dd");
  assert.match(text("#refusal"), /did not answer/);
  assert.equal(dots(), "aa bb");
  await pick("dd");
  assert.deepEqual([text("#refusal"), text("#verdict")], ["", "Well done."]);
});

for (const answer of [SOLVED, LOST]) {
  test(`starting again drops a verdict that is ${answer === LOST ? "lost" : "late"}`, async () => {
    const release = server.hold("/learn/", answer);
    await openTutorial(LESSONS);
    await pick("dd");
    await click("#again");
    release();
    await wait();
    assert.deepEqual([dots(), text("#verdict"), text("#refusal")], ["aa bb", "", ""]);
  });
}

test("the solution is shown a turn at a time, in place of a wrong dot", async () => {
  server.always("/learn/", FAILED);
  await openTutorial(LESSONS);
  await pick("ff");
  await click("#solution");
  await wait(700);
  assert.deepEqual([dots(), text("#verdict")], ["aa bb dd", ""]);
  await wait(700);
  assert.deepEqual([dots(), text("#verdict")], ["aa bb dd ee", "Well done."]);
  assert.equal(isShown("#solution"), false);
});

test("an example of the rules can be played on, and put back", async () => {
  const tree = treeOf(stepsOf(`cb cc bc gg dc gh cd.${RING}`), NO_TERRITORY);
  const markup = `<div data-example="stop">${SANDBOX}</div>`;
  await openPage("learning/rules.js", markup, { examples: { stop: tree } });
  assert.deepEqual(texts(".scores b"), ["1", "0"]);
  await pick("ii");
  assert.equal(points(".last"), "ii");
  await press("Start again");
  assert.deepEqual([points(".last"), dots("red")], ["cd", "cc gg gh"]);
});
