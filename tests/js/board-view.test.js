// Zooming and panning a board, and moving over it by keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { SETTLE_MS } from "../../static/js/lib/stray-presses.js";
import { fire, key, pointer } from "./support/input.js";
import {
  DIAMOND,
  drawn,
  moveCommand,
  OPENING,
  openTable,
  PHONE,
  placeOf,
  text,
  texts,
  view,
} from "./support/table.js";

const LARGE = { variant: "no-territory", width: 39, height: 32 };
const GLIDE_MS = 250;

function squarePx() {
  return Math.round(placeOf("ba")[0] - placeOf("aa")[0]);
}

function isInView(point, marginPx = 0) {
  const sidePx = find("#board").clientWidth;
  return placeOf(point).every((px) => px >= marginPx && px <= sidePx - marginPx);
}

/** Each stroke is one pointer's start and end on the screen. */
function gesture(pointerType, ...strokes) {
  for (const type of ["pointerdown", "pointermove", "pointerup"]) {
    for (const [pointerId, [start, end]] of strokes.entries()) {
      const fields = { pointerType, pointerId, isPrimary: pointerId === 0 };
      pointer(find("#board"), type, type === "pointerdown" ? start : end, fields);
    }
  }
}

function shifted([x, y], right, down = 0) {
  return [x + right, y + down];
}

function assertNear(place, wanted) {
  assert.ok(Math.hypot(place[0] - wanted[0], place[1] - wanted[1]) < 0.5, `${place}, ${wanted}`);
}

test("a tap on squares too small to aim at only zooms, and the next one previews", async () => {
  const table = await openTable("", { ...LARGE, ...PHONE });
  assert.equal(squarePx(), 9);
  table.pick("tp");
  table.wait(GLIDE_MS);
  assert.deepEqual([squarePx(), drawn(".dot")], [25, []]);
  table.pick("uq");
  assert.deepEqual(drawn(".previewed"), ["uq"]);
});

test("a phone opens on the fight, and shows the whole board when that matters", async () => {
  const table = await openTable("ee ef Hz Gz", { ...LARGE, ...PHONE });
  const showsWholeBoard = () => {
    table.wait(GLIDE_MS);
    return isInView("aa") && isInView("MF");
  };
  assert.equal(showsWholeBoard(), false);
  assert.ok(isInView("Gz", 100));
  table.press("STOP");
  const { position, score } = table.summary;
  table.answer("preview", { kind: "stop", position, score, colour: "blue", dots: "", realms: [] });
  assert.equal(showsWholeBoard(), true);
  table.press("Keep playing");
  assert.equal(showsWholeBoard(), false);
  table.end("resignation", "blue");
  assert.equal(showsWholeBoard(), true);
});

test("the view glides to the opponent's move, or jumps if motion is reduced", async () => {
  const table = await openTable("ee", { ...LARGE, ...PHONE });
  table.wait(GLIDE_MS);
  table.move("KD");
  assert.equal(isInView("KD"), false);
  table.wait(GLIDE_MS);
  assert.ok(isInView("KD", 40));

  matchMedia.mock.mockImplementation(() => ({ matches: true }));
  table.move("dc");
  assert.ok(isInView("dc", 40));
});

test("a mouse gets no zoom that it did not ask for", async () => {
  const table = await openTable("ee ef", { ...LARGE, boardPx: PHONE.boardPx });
  table.pick("tp");
  table.wait(GLIDE_MS);
  assert.deepEqual([squarePx(), table.commands()], [9, [moveCommand(2, "tp")]]);
});

test("a click only previews where a zoomed view has just moved", async () => {
  const table = await openTable("cc", LARGE);
  table.press("Zoom in");
  table.move("KD");
  table.wait(SETTLE_MS - 50);
  table.pick("JD");
  assert.deepEqual([table.commands(), drawn(".previewed")], [[], ["JD"]]);
  table.wait(50);
  table.pick("JD");
  assert.deepEqual(table.commands(), [moveCommand(2, "JD")]);
});

test("a drag of the mouse places no dot, but a slip does", async () => {
  const table = await openTable();
  gesture("mouse", [placeOf("cc"), placeOf("gg")]);
  assert.deepEqual(table.commands(), []);
  gesture("mouse", [placeOf("cc"), shifted(placeOf("cc"), 12)]);
  assert.deepEqual(table.commands(), [moveCommand(0, "cc")]);
});

test("a finger that trembles still picks its point", async () => {
  const table = await openTable();
  gesture("touch", [placeOf("cc"), shifted(placeOf("cc"), 2)]);
  assert.deepEqual(table.commands(), []);
  assert.equal(find("#board .ghost").dataset.point, "cc");
});

test("the ghost dot leaves with the mouse, and a click frees the keys from the chat", async () => {
  const table = await openTable();
  table.hover("cc");
  table.hover("cc");
  assert.deepEqual(drawn(".ghost"), ["cc"]);
  pointer(find("#board"), "pointerleave", [0, 0]);
  assert.deepEqual(drawn(".ghost"), []);
  find("#chat input").focus();
  assert.equal(fire(find("#board"), MouseEvent, "mousedown"), false);
  assert.equal(document.activeElement.tagName, "BODY");
});

test("a pinch zooms, a drag pans, and neither picks a point", async () => {
  const table = await openTable("", { ...LARGE, ...PHONE });
  const [middle, whole] = [placeOf("tp"), view()];
  gesture("touch", ...[-1, 1].map((way) => [shifted(middle, 20 * way), shifted(middle, 60 * way)]));
  assert.equal(Math.round(whole.width / view().width), 3);
  assertNear(placeOf("tp"), middle);
  assert.deepEqual(drawn(".previewed"), []);

  table.pick("uq");
  gesture("touch", [middle, shifted(middle, -60, -40)]);
  assertNear(placeOf("tp"), shifted(middle, -60, -40));
  assert.deepEqual(drawn(".previewed"), ["uq"]);
});

test("a zoomed board says that it can be dragged, until it has been", async () => {
  const table = await openTable("ee ef", { ...LARGE, ...PHONE });
  table.wait(GLIDE_MS);
  assert.match(text("#status"), /Drag the board/);
  gesture("touch", [placeOf("ee"), placeOf("bb")]);
  table.wait(100);
  assert.equal(text("#status"), "Your turn");
});

test("one finger and a plain wheel scroll the page, and two fingers or Ctrl do not", async () => {
  await openTable("", LARGE);
  const [board, whole, [clientX, clientY]] = [find("#board"), view(), placeOf("tp")];
  assert.equal(fire(board, Event, "touchmove", { touches: [{}] }), true);
  assert.equal(fire(board, Event, "touchmove", { touches: [{}, {}] }), false);
  assert.equal(fire(board, WheelEvent, "wheel", { deltaY: -200 }), true);
  fire(board, WheelEvent, "wheel", { deltaY: -200, ctrlKey: true, clientX, clientY });
  assert.equal(view().width, whole.width / 2);
  assertNear(placeOf("tp"), [clientX, clientY]);
});

test("the zoom stays between six squares and the whole board, and outlasts a resize", async () => {
  const table = await openTable("tp", LARGE);
  const whole = view();
  for (let times = 0; times < 5; times++) table.press("Zoom in");
  assert.equal(Math.round(view().width), 6);
  const before = squarePx();
  table.resize(1200);
  assert.deepEqual([squarePx(), Math.round(view().width)], [before, 9]);
  for (let times = 0; times < 5; times++) table.press("Zoom out");
  assert.equal(view().width.toFixed(2), whole.width.toFixed(2));
});

test("a zoomed board has its numbers at the view's edges, and none in the corner", async () => {
  const table = await openTable("tp", LARGE);
  const [columns, rows] = findAll("#board .coordinates g");
  const inMargin = columns.getAttribute("transform");
  for (let times = 0; times < 3; times++) table.press("Zoom in");
  for (const [numbers, axis, edge] of [
    [columns, 1, "y"],
    [rows, 0, "x"],
  ]) {
    const offset = Number(numbers.getAttribute("transform").match(/[-\d.]+/g)[axis]);
    assert.equal(Math.round((offset - view()[edge]) * squarePx()), 8);
  }
  const first = Number(find("text:not([hidden])", columns).getAttribute("x"));
  assert.equal(first, Math.ceil(view().x + 17 / squarePx()));
  for (let times = 0; times < 4; times++) table.press("Zoom out");
  assert.equal(columns.getAttribute("transform"), inMargin);
});

test("the cursor starts on the last move, stays on the board and says what it is on", async () => {
  const table = await openTable(OPENING);
  table.hints([], { cd: [{ ring: DIAMOND.ring, dots: "cc" }] });
  find("#board").focus();
  for (const [name, shiftKey, said] of [
    ["Tab", false, "column 7, row 8: red dot"],
    ["ArrowUp", true, "column 7, row 3: free"],
    ["ArrowLeft", true, "column 2, row 3: blue dot"],
    ["ArrowDown", false, "column 2, row 4: free"],
    ["ArrowRight", false, "column 3, row 4: free, would complete a ring"],
    ["ArrowLeft", true, "column 1, row 4: free"],
    ["l", false, "column 7, row 8: red dot"],
  ]) {
    key(name, { shiftKey });
    assert.equal(text(".under-cursor"), said);
  }
  assert.equal(text(".move-number"), "6/6", "the arrows did not step through the moves");
  find("#board").blur();
  assert.deepEqual(drawn(".cursor"), []);
});

test("a screen reader is told of dots that can be closed, and of those in a realm", async () => {
  const table = await openTable("cb cc");
  find("#board").focus();
  table.hints([{ ring: DIAMOND.ring, dots: "cc" }]);
  key("l");
  assert.equal(text(".under-cursor"), "column 3, row 3: red dot, can be closed");
  table.capture();
  key("l");
  key("ArrowUp");
  assert.equal(text(".under-cursor"), "column 3, row 3: red dot, inside a realm");
});

test("keys zoom, and a second Enter confirms a dot that must be confirmed", async () => {
  const table = await openTable("", { preferences: { confirmation: "always" } });
  const whole = view();
  find("#board").focus();
  key("+", { ctrlKey: true });
  key("+");
  assert.equal(view().width.toFixed(2), (whole.width / 1.5).toFixed(2));
  key(" ");
  assert.deepEqual([table.commands(), drawn(".previewed")], [[], ["ee"]]);
  key("Enter");
  assert.deepEqual(table.commands(), [moveCommand(0, "ee")]);
});

test("the last four turns are announced, with their captures", async () => {
  const table = await openTable(OPENING, { variant: "no-territory" });
  table.capture();
  table.move("gi");
  table.stop("blue");
  table.move("aa");
  assert.deepEqual(texts(".announcements p"), [
    "Blue: column 3, row 4. Blue captures 1 dot. Blue 1, Red 0.",
    "Red: column 7, row 9.",
    "Blue pressed STOP.",
    "Red: column 1, row 1.",
  ]);
  table.move("ab");
  assert.equal(texts(".announcements p").length, 4);
});
