// The table's buttons, their questions, and the opponent's offers.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { SETTLE_MS } from "../../static/js/lib/stray-presses.js";
import { key } from "./support/input.js";
import { DIAMOND, drawn, isOffered, OPENING, openTable, text, texts } from "./support/table.js";

const COUNT = {
  pools: [DIAMOND],
  score: { blue: 0, red: 0 },
  pool_points: { blue: 1, red: 0 },
  totals: { blue: 1, red: 0 },
  lead: 1,
};

/** Presses STOP, and answers with its preview. */
function previewStop(table, fields) {
  table.press("STOP");
  const { position, score } = table.summary;
  const harmless = { colour: "blue", dots: "", realms: [], score, cost: 0, end: null };
  table.answer("preview", { kind: "stop", position, ...harmless, ...fields });
}

test("each button asks first, and sends its command once that is confirmed", async () => {
  const offer = { type: "offer", replaces: 0 };
  for (const [button, question, answer, command] of [
    ["Resign", "Resign this game?", "Yes, resign", { type: "resign" }],
    ["Offer a draw", "Offer a draw?", "Send the offer", { ...offer, kind: "draw" }],
    ["Take back", "Ask to take", "Send the request", { ...offer, kind: "takeback", position: 6 }],
    ["Propose to end", "End with", "Send the offer", { ...offer, kind: "end", position: 6 }],
  ]) {
    const table = await openTable(OPENING);
    table.press("More");
    table.press(button);
    assert.ok(text("#prompt h2").startsWith(question));
    table.press("Keep playing");
    assert.deepEqual([table.commands(), text("#prompt")], [[], ""]);
    table.press(button);
    table.press(answer);
    assert.deepEqual(table.commands(), [command]);
    table.answer("ack");
  }
});

test("a question takes the focus, and Escape gives it back to its button", async () => {
  const table = await openTable(OPENING);
  table.press("Resign");
  assert.equal(document.activeElement.id, "prompt");
  key("Escape");
  assert.deepEqual([text("#prompt"), document.activeElement.textContent], ["", "Resign"]);
});

test("a question above the screen's edge is scrolled to below the pressed button", async () => {
  const table = await openTable(OPENING);
  const scroll = mock.method(globalThis, "scrollBy", () => {});
  find("#prompt").getBoundingClientRect = () => ({ top: -100 });
  find("[data-action=resign]").getBoundingClientRect = () => ({ bottom: 40 });
  table.press("Resign");
  assert.deepEqual(scroll.mock.calls[0].arguments, [0, -140]);
});

test("a move dismisses a question, but one can resign while a move is on its way", async () => {
  const table = await openTable(OPENING);
  table.press("Resign");
  table.pick("aa");
  assert.equal(text("#prompt"), "");
  table.press("Propose to end");
  assert.equal(text("#prompt p"), "Waiting for the server…");
  table.press("Resign");
  table.press("Yes, resign");
  assert.deepEqual(
    table.commands().map(({ type }) => type),
    ["move", "resign"],
  );
});

test("a count is shown before it is proposed, and again after each move", async () => {
  const table = await openTable(`${OPENING} aa`);
  table.press("Propose a count");
  assert.deepEqual(table.commands(), [{ type: "preview", kind: "count" }]);
  table.answer("preview", { kind: "count", position: 7, count: { ...COUNT, lead: 0 } });
  assert.equal(text("#prompt b"), "Draw");

  table.move("ii");
  assert.equal(isOffered("Send the offer"), false);
  table.answer("preview", { kind: "count", position: 8, count: COUNT });
  assert.deepEqual([text("#prompt b"), drawn(".ring.blue").length], ["Blue wins by 1 dot", 1]);
  assert.match(text("#prompt .help"), /The odd one goes against/);
  table.wait(SETTLE_MS);
  table.press("Send the offer");
  assert.deepEqual(table.commands(), [{ type: "offer", kind: "count", position: 8, replaces: 0 }]);
});

test("STOP shows its cost and the dots that would be lost", async () => {
  const table = await openTable(OPENING, { variant: "no-territory" });
  table.capture();
  const realms = [{ owner: "red", ring: "cadbcdbbca" }];
  previewStop(table, { cost: 5, dots: "cadb", realms, score: { blue: 0, red: 4 } });
  assert.equal(text("#prompt b"), "It costs you 5 dots.");
  assert.deepEqual(texts("#prompt tbody td"), ["1", "0", "0", "4"]);
  assert.match(text("#prompt"), /four minutes/);
  assert.deepEqual([drawn(".red.ghost"), drawn(".ring.red").length], [["ca", "db"], 1]);
  table.wait(SETTLE_MS);
  table.press("Yes, STOP");
  assert.deepEqual(table.commands(), [{ type: "stop", position: 7 }]);

  table.stop("blue", { dots: "cadb", realms });
  table.press("STOP");
  assert.deepEqual([text("#prompt"), drawn(".dot.red").length], ["", 5]);
});

test("STOP says when it ends the game, and that it loses at once", async () => {
  for (const [winner, headline] of [
    ["red", "You lose the game at once."],
    ["blue", "This ends the game."],
  ]) {
    const table = await openTable(OPENING, { variant: "no-territory" });
    previewStop(table, { end: { ending: "instant-win", winner, margin: 2 } });
    assert.equal(text("#prompt b"), headline);
    assert.doesNotMatch(text("#prompt"), /four minutes/);
  }
  const table = await openTable(OPENING, { variant: "no-territory" });
  table.stop("red");
  previewStop(table, { end: { ending: "stop", winner: null, margin: 0 } });
  assert.equal(text("#prompt b"), "This ends the game. Draw.");
});

test("by correspondence, STOP leaves the opponent one move's time", async () => {
  const table = await openTable(OPENING, { variant: "no-territory", time_control: { days: 3 } });
  previewStop(table);
  assert.match(text("#prompt"), /It costs you no dots.*one move's time/);
  table.stop("red");
  assert.match(text("#status"), /one move's time for all their dots/);
});

test("an offer says what it would do, and goes once it is answered", async () => {
  for (const [kind, fields, said] of [
    ["draw", {}, /^Red offers a draw/],
    ["takeback", { move: 6 }, /^Red asks to take back move 6/],
    ["end", { score: { blue: 2, red: 1 } }, /^Red proposes to endBlue wins by 1 dot/],
    ["count", { count: COUNT }, /^Red proposes a countBlue wins by 1 dot/],
  ]) {
    const table = await openTable(OPENING);
    const offer = table.offer("red", kind, fields);
    assert.match(text("#prompt"), said);
    table.wait(SETTLE_MS);
    table.press("Accept");
    assert.deepEqual([table.commands(), text("#prompt")], [[{ type: "accept", offer }], ""]);
    table.answer("refused", { message: "Too late." });
    assert.match(text("#prompt"), said);
  }
});

test("a click that was meant for one offer does not accept the next", async () => {
  const table = await openTable(OPENING);
  table.offer("red", "takeback");
  table.wait(SETTLE_MS);
  const offer = table.offer("red", "draw");
  table.wait(SETTLE_MS - 50);
  table.press("Accept");
  assert.match(text("#toast"), /That button has just changed/);
  assert.match(text("#prompt"), /This replaces the takeback request/);
  assert.deepEqual(table.commands(), []);
  table.wait(50);
  table.press("Accept");
  assert.deepEqual(table.commands(), [{ type: "accept", offer }]);
});

test("a new offer warns of what it does to the open one, and names it to the server", async () => {
  const table = await openTable(OPENING);
  const replaces = table.offer("red", "draw");
  table.press("More");
  table.press("Take back");
  assert.match(text("#prompt"), /This declines your opponent's offer/);
  table.press("Offer a draw");
  assert.match(text("#prompt"), /offers the same, so this ends the game/);
  table.press("Send the offer");
  assert.deepEqual(table.commands(), [{ type: "offer", kind: "draw", replaces }]);

  table.offer("blue", "draw");
  table.press("Offer a draw");
  assert.doesNotMatch(text("#prompt"), /withdraws/);
  table.press("Take back");
  assert.match(text("#prompt"), /This withdraws your other offer/);
  table.press("Keep playing");
  table.offer("red", "end");
  assert.match(text("#prompt"), /This replaces your offer/);
});

test("an offer that crossed one's own on the line is shown, with the refusal", async () => {
  const table = await openTable(OPENING);
  table.press("Propose to end");
  table.press("Send the offer");
  table.offer("red", "draw");
  table.answer("refused", { message: "Your opponent has just made an offer." });
  assert.equal(text("#refusal"), "Your opponent has just made an offer.");
  assert.equal(text("#prompt h2"), "Red offers a draw");
});

test("an offer can be withdrawn or declined, and only the other side is told", async () => {
  const table = await openTable(OPENING);
  const offer = table.offer("blue", "draw");
  table.press("Withdraw");
  assert.deepEqual(table.commands(), [{ type: "decline", offer }]);
  table.event("withdrawal", { colour: "blue", offer: null });
  assert.doesNotMatch(text("#status"), /withdrew/);
  table.event("decline", { colour: "red" });
  assert.equal(text("#status p"), "Red declined the offer.");
  table.event("withdrawal", { colour: "red" });
  assert.equal(text("#status p"), "Red withdrew the offer.");
});

test("an offer shows in a banner while its prompt is replaced", async () => {
  const table = await openTable(OPENING);
  table.pick("cb", "dc");
  table.offer("red", "draw");
  assert.equal(text("#prompt h2"), "Drawing a ring");
  assert.equal(text("#unseen-offer"), "Red offers a draw");
  table.press("Cancel");
  assert.deepEqual([text("#prompt h2"), text("#unseen-offer")], ["Red offers a draw", ""]);

  find("#prompt h2").getBoundingClientRect = () => ({ top: -30, bottom: -10 });
  dispatchEvent(new Event("scroll"));
  assert.equal(text("#unseen-offer"), "Red offers a draw");
});

test("More unfolds the rare actions, where every gift counts", async () => {
  const table = await openTable(OPENING);
  assert.equal(isOffered("Give 15 s"), false);
  table.press("More");
  assert.equal(find("#more").ariaExpanded, "true");
  for (let times = 0; times < 4; times++) table.press("Give 15 s");
  assert.deepEqual(table.commands(), Array(4).fill({ type: "give-time" }));
  table.event("gift", { colour: "blue", time_given: 15_000 });
  assert.equal(text("#status p"), "Red was given 15 s.");
});

test("a game can be aborted until both have moved, and a move taken back once made", async () => {
  const table = await openTable();
  table.wait(SETTLE_MS);
  table.press("More");
  table.press("Take back");
  assert.equal(text("#prompt"), "");
  table.press("Abort");
  assert.deepEqual(table.commands(), [{ type: "abort" }]);
  table.move("aa");
  table.press("Take back");
  assert.ok(isOffered("Send the request") && isOffered("Abort"));
  table.move("bb");
  assert.equal(isOffered("Abort"), false);
});
