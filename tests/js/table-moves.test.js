// From picked points to moves, and the realms that are chosen with them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { key } from "./support/input.js";
import { DIAMOND, drawn, moveCommand, OPENING, openTable, PHONE, text } from "./support/table.js";

const WEST = { ring: DIAMOND.ring, dots: "cc" };
const EAST = { ring: "ebfceddceb", dots: "ec" };

/** Blue to move, where a dot on dc would surround both cc and ec. */
async function twoDiamonds(options) {
  const table = await openTable("cb cc bc ec cd ii eb hi fc gi ed fi", options);
  table.hints([], { dc: [WEST, EAST] });
  return table;
}

test("a dot is shown as pending until the server has it", async () => {
  const table = await openTable("aa bb");
  table.hover("ee");
  assert.deepEqual(drawn(".ghost"), ["ee"]);
  table.pick("ee");
  assert.deepEqual(table.commands(), [moveCommand(2, "ee")]);
  assert.deepEqual(drawn(".pending"), ["ee"]);
  table.move("ee");
  assert.deepEqual([drawn(".pending"), drawn(".last")], [[], ["ee"]]);
  assert.deepEqual(drawn(".dot.blue"), ["aa", "ee"]);
});

test("a click that can place no dot says why", async () => {
  const table = await openTable(OPENING, { variant: "old-standard" });
  table.pick("cc");
  assert.equal(text("#refusal"), "That point already has a dot.");
  table.pick("cd", "cd");
  assert.equal(text("#toast"), "");
  table.pick("aa");
  assert.equal(text("#toast"), "Waiting for the server…");
  table.capture();
  table.pick("ab");
  assert.equal(text("#toast"), "It is not your turn.");
  assert.deepEqual(table.commands(), [moveCommand(6, "cd")]);
});

test("nothing inside a realm can be picked", async () => {
  for (const variant of ["territory", "old-standard"]) {
    const set_up = { blue: "cbdbecddcdbc", red: "cc" };
    const set_up_realms = [{ owner: "blue", ring: "cbdbecddcdbccb" }];
    const table = await openTable("", { variant, set_up, set_up_realms });
    table.pick("dc");
    assert.equal(text("#refusal"), "That point is inside a realm.");
    assert.deepEqual([table.commands(), drawn(".dead")], [[], ["cc"]]);
  }
});

test("one move closes a drawn ring and a pointed dot", async () => {
  const table = await twoDiamonds();
  table.pick("cb", "dc");
  assert.equal(text("#prompt h2"), "Drawing a ring");
  table.pick("cd", "bc", "cb");
  assert.deepEqual(drawn(".ghost"), ["dc"]);
  table.pick("ec");
  assert.equal(drawn(".ring").length, 2);
  table.pick("aa");
  assert.match(text("#refusal"), /Your dot goes there/);
  table.press("Play the move");
  assert.deepEqual(table.commands(), [moveCommand(12, `dc.${WEST.ring}`, ["ec"])]);
  assert.equal(drawn(".ring").length, 2);
});

test("a pointed dot shows where the move must go, and the choice can be cancelled", async () => {
  const table = await twoDiamonds();
  table.pick("cc");
  assert.deepEqual([drawn(".completing"), drawn(".ring").length], [["dc"], 1]);
  table.pick("aa");
  assert.match(text("#refusal"), /would not close/);
  table.press("Cancel");
  assert.deepEqual(drawn(".chosen"), []);
  table.pick("cb", "dc");
  key("Escape");
  assert.deepEqual([drawn(".path"), text("#prompt")], [[], ""]);
  table.pick("dc");
  assert.deepEqual(table.commands(), [moveCommand(12, "dc")]);
});

test("a realm that was left open can be closed later, and a second click unchooses", async () => {
  const table = await twoDiamonds();
  table.move("dc");
  table.move("ei");
  table.hints([WEST, EAST]);
  assert.deepEqual(drawn(".closable"), ["cc", "ec"]);
  table.pick("cc", "ec", "cc", "aa");
  assert.deepEqual(table.commands(), [moveCommand(14, "aa", ["ec"])]);
});

test("a wrong click in choosing a realm says why", async () => {
  const table = await twoDiamonds();
  table.hover("dc");
  assert.deepEqual(drawn(".soon-closable"), ["cc", "ec"]);
  for (const [points, why] of [
    [["ii"], /cannot be surrounded/],
    [["cb", "fc"], /next to the one before/],
    [["cc"], /only your own live dots/],
    [["db", "da"], /only one free point/],
  ]) {
    table.pick(...points);
    assert.match(text("#refusal"), why);
  }
  assert.deepEqual(table.commands(), []);
});

test("a ring that is being drawn goes back to the dot that is clicked again", async () => {
  const table = await twoDiamonds();
  table.pick("cb", "dc", "cd", "bc", "dc");
  assert.deepEqual(drawn(".path"), ["2,1 3,2"]);
  table.pick("dc");
  assert.deepEqual(drawn(".path"), ["2,1"]);
});

test("without hints for this position, the server judges a pointed dot", async () => {
  const table = await openTable(OPENING);
  table.socket.deliver({ type: "hints", position: 4, closable: [], completing: {} });
  table.pick("gg", "aa");
  assert.deepEqual(table.commands(), [moveCommand(6, "aa", ["gg"])]);
});

test("a refused dot is taken back with the reason, and its ring stays to be mended", async () => {
  const table = await openTable("cb ii bc hi cd gi");
  table.pick("cb", "dc", "cd", "bc", "cb", "dc");
  table.answer("refused", { message: "A ring must surround at least one live enemy dot." });
  assert.equal(text("#refusal"), "A ring must surround at least one live enemy dot.");
  assert.deepEqual([drawn(".pending"), drawn(".ring").length], [[], 1]);
  table.press("Cancel");
  table.pick("dc");
  assert.deepEqual(table.commands(), [moveCommand(6, "dc")]);
});

test("a player may prefer to confirm every dot and to close everything", async () => {
  const table = await twoDiamonds({ preferences: { confirmation: "always", closing: "all" } });
  table.pick("dc");
  assert.deepEqual([table.commands(), drawn(".ring").length], [[], 2]);
  table.press("Confirm");
  assert.deepEqual(table.commands(), [{ ...moveCommand(12, "dc"), enclose_all: true }]);
});

test("taps only preview, and Confirm sends the last of them", async () => {
  const table = await openTable(OPENING, PHONE);
  table.pick("ee", "ef", "ef");
  assert.deepEqual([table.commands(), text(".confirm output")], [[], "5·6"]);
  table.press("Cancel");
  assert.deepEqual(drawn(".previewed"), []);
  table.pick("cd", "cc");
  table.press("Confirm");
  assert.deepEqual(table.commands(), [moveCommand(6, "cd", ["cc"])]);
});

test("a nudge passes over dots and stops at the edge", async () => {
  const table = await openTable("bb cb", PHONE);
  table.pick("db");
  for (let times = 0; times < 2; times++) {
    table.press("Left");
    assert.deepEqual(drawn(".previewed"), ["ab"]);
  }
  table.press("Down");
  assert.deepEqual(drawn(".previewed"), ["ac"]);
});

test("dots after the opponent's STOP are all taken at once, and sent one at a time", async () => {
  const table = await openTable(OPENING, { variant: "no-territory" });
  table.stop("red");
  const points = ["ae", "be", "ce"];
  table.pick(...points, "ce");
  assert.deepEqual(drawn(".pending"), points);
  for (const [index, point] of points.entries()) {
    assert.deepEqual(table.commands(), [moveCommand(7 + index, point)]);
    table.move(point);
  }
  assert.deepEqual([table.commands(), drawn(".pending"), text("#refusal")], [[], [], ""]);
});

test("after STOP, a dot that arrives leaves the next one waiting for Confirm", async () => {
  const table = await openTable(OPENING, { ...PHONE, variant: "no-territory" });
  table.stop("red");
  table.pick("ae");
  table.press("Confirm");
  table.pick("be");
  table.move("ae");
  table.press("Confirm");
  assert.deepEqual(table.commands(), [moveCommand(7, "ae"), moveCommand(8, "be")]);
});

test("a player who looks back can place no dot until they return", async () => {
  const table = await openTable(OPENING);
  table.capture();
  table.move("gi");
  key("Home");
  key("ArrowRight");
  assert.deepEqual([drawn(".dot"), drawn(".realm"), text(".move-number")], [["cb"], [], "1/8"]);
  table.pick("ii");
  assert.deepEqual([table.commands(), text("#toast")], [[], "You are viewing an earlier move"]);
  key("ArrowRight", { shiftKey: true });
  assert.deepEqual([drawn(".dead"), text(".move-number")], [["cc"], "7/8"]);
  table.press("Return to the game");
  table.pick("ii");
  assert.deepEqual(table.commands(), [moveCommand(8, "ii")]);
});

test("a takeback removes the dot and its realm, and frees the prisoner", async () => {
  const table = await openTable(OPENING);
  table.capture();
  assert.deepEqual([drawn(".realm.fresh").length, text("#seat-blue .captured")], [1, "1"]);
  table.press("Previous move");
  const before = { turn: "blue", moves: 6, score: { blue: 0, red: 0 } };
  table.event("takeback", { colour: "blue", undone: 1, position: 8, ...before });
  assert.deepEqual([drawn(".realm"), drawn(".dead"), text("#seat-blue .captured")], [[], [], "0"]);
  assert.equal(text("#status p"), "The move was taken back.");
  table.pick("cd");
  assert.deepEqual(table.commands(), [moveCommand(8, "cd")]);
});
