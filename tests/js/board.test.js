import assert from "node:assert/strict";
import { test } from "node:test";
import { Board } from "../../static/js/board/board.js";
import { pointsInside } from "../../static/js/board/geometry.js";
import { setUpLayer, turnLayer } from "../../static/js/board/layers.js";
import { findAll, svg } from "../../static/js/lib/dom.js";

const SET_UP = setUpLayer({ blue: "aa", red: "" });

function newBoard() {
  return new Board(svg("svg", {}), { width: 9, height: 9 });
}

function move(dot, number, ...rings) {
  const realms = rings.map((ring) => ({ owner: "red", ring }));
  return turnLayer({ kind: "move", colour: "red", dot, realms }, number);
}

test("a ring that bends inwards holds only the points within it", () => {
  assert.deepEqual(pointsInside("bacbdaebecddcdbdacabba").sort(), ["bb", "bc", "cc", "db", "dc"]);
});

test("stepping back from a realm frees only what that realm took", () => {
  const board = newBoard();
  const layers = [SET_UP, move("cd", 1, "cbdccdbccb"), move("dd", 2, "cbdbecddcdbccb")];
  board.show(layers);
  assert.deepEqual([board.isFree("cc"), board.isFree("dc")], [false, false]);
  board.show(layers.slice(0, 2));
  assert.deepEqual([board.isFree("cc"), board.isFree("dc")], [false, true]);
});

test("moves can be numbered, and marks labelled", () => {
  const [board, layers] = [newBoard(), [SET_UP, move("bb", 1), move("cc", 2)]];
  const labels = () => findAll(".labelled", board.element).map((each) => each.textContent);
  board.show(layers);
  board.setMoveNumbers(true);
  board.show(layers);
  assert.deepEqual(labels(), ["1", "2"]);
  board.setMoveNumbers(false);
  board.show(layers);
  board.setMarks([{ point: "dd", style: "label", text: "A" }]);
  assert.deepEqual(labels(), ["A"]);
});

test("an underlay lies below the dots", () => {
  const board = newBoard();
  board.show([SET_UP]);
  board.setUnderlay([svg("rect", { class: "shade" })]);
  const order = findAll(".dot, .shade", board.element).map((each) => each.tagName);
  assert.deepEqual(order, ["rect", "circle"]);
});
