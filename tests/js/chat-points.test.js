// Coordinates in a chat's lines, and the points that they light.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Board } from "../../static/js/board/board.js";
import { findCoordinates } from "../../static/js/chat/coordinates.js";
import { PointButtons } from "../../static/js/chat/point-buttons.js";
import { find, findAll } from "../../static/js/lib/dom.js";
import { settle } from "./support/fake-time.js";
import { fire, pointer } from "./support/input.js";
import { NOW, openTable, texts } from "./support/table.js";

function found(text) {
  const mentions = findCoordinates(text, { width: 39, height: 32 });
  return mentions.map(({ start, end, x, y }) => `${text.slice(start, end)}=${x + 1} ${y + 1}`);
}

function say(table, said, gone = []) {
  const lines = Object.entries(said).map(([id, text]) => ({
    id: +id,
    nick: "Olek",
    text,
    at: NOW,
  }));
  table.socket.deliver({ type: "chat", key: "game-g", more: false, read: null, lines, gone });
}

async function openChat(said, options) {
  const table = await openTable("", options);
  say(table, said);
  while (!findAll("#chat .point").length) await settle();
  return table;
}

function lit() {
  return findAll(".spotlight circle").map((ring) =>
    ["cx", "cy"].map((axis) => +ring.getAttribute(axis)),
  );
}

test("a point may be typed with any usual sign, among any punctuation", () => {
  for (const sign of [..."·-–,.:;/xXхХ×*", " x "]) {
    for (const around of ["_", "try _.", "(_)?", "😀_, no", "да,_!", "so..._", "->_"]) {
      assert.deepEqual(found(around.replace("_", `12${sign}7`)), [`12${sign}7=12 7`], around);
    }
  }
  assert.deepEqual(found("(12, 7) 1·1 39·32"), ["12, 7=12 7", "1·1=1 1", "39·32=39 32"]);
});

test("a list gives each of its points that is on the board", () => {
  assert.deepEqual(found("12-7,40-1,13-8"), ["12-7=12 7", "13-8=13 8"]);
  assert.deepEqual(found("1·2-3·4 5,6, 7,8"), ["1·2=1 2", "3·4=3 4", "5,6=5 6", "7,8=7 8"]);
});

test("other numbers are not points", () => {
  const others = `40·7|12·33|0·5|5·0|112-7|12-712|1,000|12, 7|12.7.2026|2026-12-7|12/7/26|1.2.3.4|12:05
    |18:30|9:15 pm|12:10:15|12:10-13:15|39x32|v1.2|1.5k|12.5%|$3.20|B+3.5|10.0.0.1:80|12-7.sgf
    |https://example.org/a?b=(12,7)|example.org/12-7|www.example.org,12-7|12.7@example.org|iso-8.5`;
  for (const text of others.split(/\s*\|/)) assert.deepEqual(found(text), [], text);
});

test("a line keeps its text, and so does one that comes later", async () => {
  const said = { 1: "<b>2-3</b> or 4,5? Not 12-7" };
  const table = await openChat(said);
  say(table, { 2: "1x1" });
  await settle();
  assert.deepEqual(texts("#chat bdi"), [said[1], "1x1"]);
  assert.deepEqual([texts("#chat .point"), findAll("#chat bdi b")], [["2-3", "4,5", "1x1"], []]);
});

test("a point is lit under the mouse, and from a tap or the focus until another", async () => {
  const table = await openChat({ 1: "2-3 4-5" });
  const [first, second] = findAll("#chat .point");
  first.click();
  pointer(second, "pointerover", [0, 0]);
  assert.deepEqual(lit(), [[3, 4]]);
  pointer(find("#chat .lines"), "pointerleave", [0, 0]);
  assert.deepEqual(lit(), [[1, 2]]);
  find("#chat input").focus();
  assert.deepEqual(lit(), []);
  fire(second, FocusEvent, "focusin");
  assert.deepEqual(lit(), [[3, 4]]);
  say(table, {}, [1]);
  await settle();
  assert.deepEqual([lit(), table.commands()], [[], []]);
});

test("the buttons wait for a board, and follow one of another size", async () => {
  await openTable();
  document.body.innerHTML = `<svg class="board"></svg><div><p><bdi>2-3 12-7</bdi></p></div>`;
  new PointButtons(find("div"));
  assert.deepEqual(texts(".point"), []);
  new Board(find("svg"), { width: 15, height: 15 });
  assert.deepEqual(texts(".point"), ["2-3", "12-7"]);
  new Board(find("svg"), { width: 9, height: 9 });
  assert.deepEqual([texts(".point"), texts("bdi")], [["2-3"], ["2-3 12-7"]]);
});
