// A live study's edits are sent in order, and wait in the browser for as long as that takes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { EDITS, openLiveStudy, SENDING_MS, writeComment } from "./support/live-study.js";
import { goToMove, moves, openStudyList } from "./support/study-pages.js";
import { LOST, RING, refusal } from "./support/study-server.js";
import {
  click,
  dots,
  fill,
  fillStorage,
  isShown,
  pick,
  points,
  server,
  text,
  texts,
  wait,
  warnsOnLeaving,
} from "./support/study-tab.js";

const JUDGE = "/studies/judge/";
const SAVED = "All edits are saved.";

test("an edit shows at once, and is kept only until it is stored", async () => {
  const study = await openLiveStudy("aa");
  await pick("bb");
  assert.deepEqual([dots(), text("#save-status"), localStorage.length], ["aa bb", "Saving…", 1]);
  await wait(10);
  assert.deepEqual([study.stored, text("#save-status"), localStorage.length], ["aa bb", SAVED, 0]);
});

test("what is typed in one go is sent as one change", async () => {
  const study = await openLiveStudy("aa");
  await writeComment("W", "Wh", "Why");
  assert.equal(localStorage.length, 1);
  await wait(SENDING_MS);
  assert.deepEqual(
    study.sent.map(({ was, text }) => [was, text]),
    [["", "Why"]],
  );
  assert.deepEqual([study.stored, isShown("#comment")], ["aa[Why]", true]);
});

test("a comment that the server may have seen is not joined with its sequel", async () => {
  const study = await openLiveStudy("aa");
  server.next(EDITS, (body) => study.answer(body) && LOST);
  await writeComment("Wh");
  await wait(SENDING_MS);
  await fill("#comment", "Why");
  await wait(600);
  assert.deepEqual(
    study.sent.map(({ was, text }) => `${was}>${text}`),
    [">Wh", ">Wh", "Wh>Why"],
  );
  assert.deepEqual([study.stored, isShown("#lost-work")], ["aa[Why]", false]);
});

test("comments on different positions are not joined", async () => {
  const study = await openLiveStudy("aa bb");
  await writeComment("Late");
  await goToMove(1);
  await writeComment("Early");
  await wait(SENDING_MS);
  assert.equal(study.stored, "aa[Early] bb[Late]");
});

test("one request is out at a time, and what it leaves unanswered goes first in the next", async () => {
  const study = await openLiveStudy();
  const answer = server.hold(EDITS, ({ operations }) =>
    study.answer({ operations: [operations[0]] }),
  );
  await pick("aa bb");
  await wait(10);
  await pick("cc");
  await wait(SENDING_MS);
  assert.equal(server.bodies(EDITS).length, 1);
  answer();
  await wait(10);
  assert.deepEqual(
    study.sent.map(({ steps }) => steps[0].dot),
    ["aa", "bb", "bb", "cc"],
  );
});

test("more edits than a request may hold are sent in several", async () => {
  const study = await openLiveStudy();
  study.goOffline();
  const line = [..."abc"].flatMap((x) => [..."abcdefg"].map((y) => x + y)).join(" ");
  await pick(line);
  await study.goOnline();
  assert.deepEqual(
    server.bodies(EDITS).map(({ operations }) => operations.length),
    [20, 1],
  );
  assert.equal(study.stored, line);
});

test("tries grow rarer up to a limit, and a new connection ends the wait", async () => {
  const study = await openLiveStudy();
  server.always(EDITS, LOST);
  await pick("aa");
  await wait(10);
  for (const [index, pauseMs] of [500, 1000, 2000, 4000, 8000, 8000].entries()) {
    await wait(pauseMs - 10);
    assert.equal(study.sent.length, index + 1);
    await wait(10);
    assert.equal(study.sent.length, index + 2);
  }
  assert.equal(text("#save-status"), "Edits not yet sent: 1. This browser keeps them.");
  assert.equal(warnsOnLeaving(), false);

  server.always(EDITS, (body) => study.answer(body));
  await study.revise({});
  await wait(10);
  assert.deepEqual([study.stored, text("#save-status")], ["aa", SAVED]);
});

test("a request that hangs is given up and repeated", async () => {
  const study = await openLiveStudy();
  server.hold(EDITS);
  await pick("aa");
  await wait(15_600);
  assert.deepEqual([study.stored, study.sent.length], ["aa", 2]);
});

for (const reason of ["logged-out", "too-often", "unavailable", "overloaded", "server-error"]) {
  test(`an edit outlasts the refusal ${reason}, whose message is shown`, async () => {
    const study = await openLiveStudy();
    server.next(EDITS, refusal("Not now.", reason));
    await pick("aa");
    await wait(10);
    assert.match(text("#save-status"), /^Not now\. Edits not yet sent: 1\./);
    await wait(500);
    assert.deepEqual([study.stored, isShown("#lost-work")], ["aa", false]);
  });
}

test("an operation that the server cannot read does not take its neighbours with it", async () => {
  const study = await openLiveStudy("aa");
  server.always(EDITS, (body) => {
    const isBad = body.operations.some(({ type }) => type === "comment");
    return isBad ? refusal("Not understood.", "bad-fields") : study.answer(body);
  });
  await writeComment("Odd");
  await pick("bb");
  await wait(2 * SENDING_MS);
  assert.deepEqual([study.stored, texts("#lost-work blockquote")], ["aa bb", ["Odd"]]);
});

test("with no room in storage, the page asks to be kept open until its edits are sent", async () => {
  const study = await openLiveStudy();
  study.goOffline();
  const makeRoom = fillStorage("localStorage");
  await pick("aa").finally(makeRoom);
  await wait(10);
  assert.match(text("#save-status"), /Keep this page open/);
  assert.equal(warnsOnLeaving(), true);
  await study.goOnline();
  assert.deepEqual([study.stored, warnsOnLeaving()], ["aa", false]);
});

test("a page that closes sends what it has, in a request that outlives it", async () => {
  const study = await openLiveStudy("aa");
  await writeComment("Bye");
  study.leave();
  assert.equal(study.stored, "aa[Bye]");
  assert.equal(fetch.mock.calls.at(-1).arguments[1].keepalive, true);

  await study.open();
  await wait(10);
  assert.deepEqual([text("#comment-text"), localStorage.length], ["Bye", 0]);
});

test("every kind of edit can be made offline, and the next page shows and sends it", async () => {
  const study = await openLiveStudy("aa bb", { tree: { variant: "no-territory" } });
  study.goOffline();
  await click("#correct");
  await pick("ii cc");
  await writeComment("Mine");
  await click("[data-tool=triangle]");
  await pick("aa");
  await click("[data-tool=blue]");
  await pick("dd ee");
  await click("#stop");
  assert.deepEqual(server.bodies(JUDGE), []);
  const expected = ["1 1·1", "2 9·9", "3 3·3", "Set-up", "4 STOP"];
  assert.deepEqual(moves(), expected);

  await study.open();
  assert.deepEqual([moves(), study.stored], [expected, "aa bb"]);
  await wait(SENDING_MS);
  assert.equal(study.stored, "aa ii cc[Mine] Sddee. stop");
  assert.deepEqual(study.at("aa ii cc").step.marks, [{ point: "aa", shape: "triangle" }]);
  assert.equal(study.at("aa ii cc").choice.move, "cc");
  assert.equal("dots" in study.sent.at(-1).steps[0], false);
});

test("a move whose ruling does not come is played, and gains its realm from the server", async () => {
  const study = await openLiveStudy("cb cc bc gg dc gh");
  server.hold(JUDGE);
  server.next(EDITS, ({ operations: [{ id, steps }] }) => {
    study.play("cb cc bc gg dc gh", `cd.${RING}`, { key: steps[0].key });
    return { outcomes: [{ type: "applied", id, seq: 1, has_changed: true }] };
  });
  await pick("cd");
  await wait(250);
  assert.deepEqual([dots("blue"), points(".dead")], ["bc cb cd dc", ""]);
  await wait(10);
  assert.deepEqual([points(".dead"), text(".move-number")], ["cc", "7/7"]);
});

test("an edit whose answer comes before the socket's news stays on the board", async () => {
  const study = await openLiveStudy("aa");
  const held = [];
  study.socket.deliver = (message) => held.push(message);
  await pick("bb");
  await wait(10);
  assert.deepEqual([study.stored, dots()], ["aa bb", "aa bb"]);
  delete study.socket.deliver;
  await study.tell(held.find(({ type }) => type === "edit"));
  await study.edit({ type: "remove", node: study.at("aa bb").key });
  assert.equal(dots(), "aa");
});

test("another chapter's edits, sent or unsent, leave this one's tree alone", async () => {
  const study = await openLiveStudy("aa");
  study.goOffline();
  await pick("bb");
  await study.open({ id: "t" });
  await study.play("aa", "cc");
  await wait(10);
  assert.deepEqual([moves(), study.sent.at(-1).chapter], [["1 1·1"], "s"]);
});

test("the list of studies sends its own user's edits, and nobody else's", async () => {
  const study = await openLiveStudy("aa");
  study.goOffline();
  await pick("bb");
  study.leave();
  await openStudyList("8");
  await study.goOnline();
  assert.equal(study.stored, "aa");
  await openStudyList("7");
  await wait(10);
  assert.deepEqual([study.stored, localStorage.length], ["aa bb", 0]);
});

test("a page that has missed too much is loaded again", async () => {
  const study = await openLiveStudy();
  await study.tell({ type: "outdated" });
  assert.equal(study.reloads, 1);
});

test("on a slow line, dots placed one after another are all kept", async () => {
  const study = await openLiveStudy();
  server.always(JUDGE, () => new Promise(() => {}));
  for (const point of ["aa", "bb", "cc"]) {
    await pick(point);
    await wait(300);
  }
  assert.deepEqual([study.stored, dots("red")], ["aa bb cc", "bb"]);
});

test("an editor who is logged out elsewhere is told, and goes on writing", async () => {
  const study = await openLiveStudy("aa", { overview: { user: 7 } });
  server.always(EDITS, refusal("You are logged out.", "logged-out"));
  await writeComment("Half a");
  await study.revise({ user: null, is_editor: false });
  await fill("#comment", "Half a thought");
  await wait(SENDING_MS);
  assert.deepEqual([isShown("#logged-out"), isShown("#chat")], [true, false]);
  server.always(EDITS, (body) => study.answer(body));
  await study.revise({ user: 7, is_editor: true });
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, isShown("#logged-out")], ["aa[Half a thought]", false]);
});

test("a link's line is not called saved", async () => {
  await openLiveStudy("aa", { linked: "bb", url: "/studies/s/?move=0&line=Baa,Wbb" });
  assert.match(text("#save-status"), /only on your page/);
});
