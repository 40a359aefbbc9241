// Drawing and erasing arrows on the study board.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { pointAt } from "../../static/js/lib/notation.js";
import { openStudy } from "./support/study-pages.js";
import { stepsOf } from "./support/study-server.js";
import { click, isDisabled, keys, pick, points, text } from "./support/study-tab.js";

async function openWithArrowTool(options = {}) {
  await openStudy({
    markup: `<button data-tool="arrow" aria-keyshortcuts="W"></button>`,
    ...options,
  });
  await click("[data-tool=arrow]");
}

function arrows() {
  const ends = (arrow) => arrow.getAttribute("data-point") + arrow.getAttribute("data-to");
  return findAll(".mark.arrow").map(ends).join(" ");
}

test("a double click on either end makes one arrow, and begins no other", async () => {
  await openWithArrowTool();
  await pick("cd cd");
  assert.deepEqual([arrows(), points(".start")], ["", "cd"]);
  await pick("ef ef");
  assert.deepEqual([arrows(), points(".start")], ["cdef", ""]);
  assert.equal(text("#marks-text"), "Arrow from column 3, row 4 to column 5, row 6.");
  await pick("cd ef");
  await click("#undo");
  assert.deepEqual([arrows(), isDisabled("#undo")], ["", true]);
});

test("after a pause, a head can be the next tail, and a tail can be dropped", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  await openWithArrowTool();
  await pick("cd ef");
  for (const tail of ["ef", ""]) {
    now += 700;
    await pick("ef");
    assert.deepEqual([arrows(), points(".start")], ["cdef", tail]);
  }
});

test("the keyboard previews an arrow, and Escape drops first it and then the tool", async () => {
  await openWithArrowTool();
  find("#board").focus();
  const shown = () => [
    findAll(".arrow-preview").length,
    find("[data-tool][aria-pressed=true]").dataset.tool,
  ];
  await keys("m w Enter ArrowRight");
  assert.deepEqual(shown(), [1, "arrow"]);
  await keys("Escape");
  assert.deepEqual(shown(), [0, "arrow"]);
  await keys("Enter ArrowDown Enter Escape");
  assert.deepEqual([arrows(), ...shown()], ["feff", 0, "move"]);
});

test("a tail does not outlast its position or its tool", async () => {
  await openWithArrowTool({ linked: "aa" });
  await pick("cd");
  await click("[data-step=back]", "[data-step=forward]");
  await pick("ef");
  await click("[data-tool=circle]", "[data-tool=arrow]");
  assert.deepEqual([arrows(), points(".start")], ["", ""]);
});

test("only the eraser takes an arrow away, by either end", async () => {
  await openWithArrowTool();
  await pick("aa cc bb aa dd ee");
  await click("[data-tool=letter]");
  await pick("aa aa cc");
  assert.deepEqual([arrows(), points(".mark.label")], ["aacc bbaa ddee", "aa cc"]);
  await click("[data-tool=unmark]");
  await pick("aa");
  assert.deepEqual([arrows(), points(".mark.label")], ["ddee", "cc"]);
});

test("an arrow past the limit is refused", async () => {
  const marks = Array.from({ length: 100 }, (_, index) => ({
    point: pointAt(index % 9, 0),
    to: pointAt(Math.floor(index / 9) % 9, index < 81 ? 1 : 2),
  }));
  await openWithArrowTool({ steps: [{ ...stepsOf("")[0], marks }], data: { shown_marks: marks } });
  await pick("gg hh");
  assert.equal(findAll(".mark.arrow").length, 100);
  assert.equal(text("#refusal"), "A position may have at most 100 arrows.");
});

test("the position's link has its arrows", async () => {
  await openWithArrowTool();
  await pick("cd ef");
  assert.match(find("#link").value, /marks=ARcdef$/);
});
