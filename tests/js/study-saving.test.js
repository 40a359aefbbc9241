// Work on a study board is neither lost nor saved twice, and each piece of it is kept apart.
import assert from "node:assert/strict";
import { afterEach, mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { goToMove, moves, openStudy, openStudyList } from "./support/study-pages.js";
import { LOST, refusal, stepsOf, withLine } from "./support/study-server.js";
import {
  click,
  closeTab,
  dots,
  fill,
  fillStorage,
  isShown,
  pick,
  press,
  server,
  text,
  texts,
  visited,
  wait,
  warnsOnLeaving,
} from "./support/study-tab.js";

const SAVE = "/studies/save/";
const GAME = { steps: stepsOf("aa bb cc"), user: "7", url: "/games/game/" };
const SAVED = { url: "/studies/own/" };

const lineOf = ({ steps }) => steps.flatMap(({ dot }) => dot ?? []).join(" ");
const saves = () => server.bodies(SAVE).map(({ tree }) => lineOf(tree));
const isInert = () => find(".table").hasAttribute("inert");
const saveKeys = () => server.headers(SAVE).map((each) => each["Idempotency-Key"]);

async function leaveWork(line, board) {
  await openStudy(board);
  await pick(line);
  closeTab();
}

afterEach(() => delete globalThis.confirm);

test("leaving warns only of work that would be lost", async () => {
  server.always(SAVE, SAVED);
  await openStudy({ ...GAME, linked: "dd" });
  await click("[data-step=back]");
  assert.equal(warnsOnLeaving(), false);
  await pick("ee");
  assert.deepEqual([warnsOnLeaving(), isShown("#unsaved")], [true, true]);
  await click("#undo");
  assert.deepEqual([warnsOnLeaving(), isShown("#unsaved")], [false, false]);

  await click("#redo", "#save");
  assert.deepEqual([warnsOnLeaving(), visited.length], [false, 1]);
  closeTab();
  await openStudy(GAME);
  assert.equal(isShown("#backup"), false);
});

test("going to another page of the site needs no warning, since the tab keeps the work", async () => {
  mock.method(performance, "now", () => 0);
  server.always("/studies/position/", { id: "kept" });
  await openStudy({ markup: '<form id="settings" method="post"></form>' });
  await pick("aa");
  find("#away").addEventListener("click", (event) => event.preventDefault());
  const follow = (init) =>
    find("#away").dispatchEvent(
      new MouseEvent("click", { bubbles: true, cancelable: true, ...init }),
    );
  const submit = () => find("#settings").dispatchEvent(new Event("submit", { bubbles: true }));

  for (const leave of [follow, submit, () => click("[data-play-from]")]) {
    await leave();
    assert.deepEqual([warnsOnLeaving(), warnsOnLeaving()], [false, true]);
  }
  follow({ ctrlKey: true });
  assert.equal(warnsOnLeaving(), true);
});

test("a reload keeps the work, the position, and a comment typed a moment ago", async () => {
  await openStudy();
  await pick("aa bb cc");
  await click("[data-step=back]", "#edit-comment");
  await fill("#comment", "Why?");
  await openStudy({ how: "reload" });
  assert.deepEqual([text(".move-number"), text("#comment-text")], ["2/3", "Why?"]);
  assert.equal(isShown("#backup"), false);
});

test("a comment is stored after a pause in typing", async () => {
  await openStudy();
  await click("#edit-comment");
  await fill("#comment", "Why?");
  assert.equal(isShown("#unsaved"), false);
  await wait(250);
  assert.equal(isShown("#unsaved"), true);
});

test("a guest's work outlasts logging in, and a member's is not the next member's", async () => {
  await openStudy({ user: "5", isGuest: true });
  await pick("aa");
  await openStudy({ user: "7", how: "reload" });
  assert.equal(dots(), "aa");
  await openStudy({ user: "8", how: "reload" });
  assert.deepEqual([dots(), isShown("#backup")], ["", false]);
});

test("the work of any number of closed tabs can be restored, each on its own board", async () => {
  let now = 0;
  mock.method(Date, "now", () => ++now);
  const other = { data: { query: "size=10" } };
  await leaveWork("aa");
  await leaveWork("bb", other);
  await leaveWork("cc dd");
  await openStudy(other);
  await press("Restore them");
  assert.deepEqual([moves(), isShown("#backup")], [["1 2·2"], false]);

  await openStudy();
  for (const expected of [["1 1·1"], ["1 3·3", "2 4·4"], ["1 1·1"]]) {
    await press("Restore them");
    assert.deepEqual([moves(), texts("#backup li").length], [expected, 1]);
  }
  assert.match(text("#backup li"), /Moves: 2/);
  for (const isSure of [false, true]) {
    globalThis.confirm = () => isSure;
    await press("Discard");
    assert.equal(isShown("#backup"), !isSure);
  }
  await click("#discard");

  await openStudyList();
  assert.equal(texts("#unsaved-work li").length, 1);
  assert.equal(find("#unsaved-work a").getAttribute("href"), "/studies/new/?size=10");
});

test("the one backup that a browser kept under an earlier release can be restored", async () => {
  const backup = { steps: stepsOf("aa bb"), revision: 0, board: "/studies/new/", user: "" };
  localStorage.setItem("unsaved-study", JSON.stringify(backup));
  await openStudy();
  await press("Restore them");
  assert.deepEqual([moves(), isShown("#backup")], [["1 1·1", "2 2·2"], false]);
});

test("a link to another position is not grafted onto the tab's work", async () => {
  await openStudy({ linked: "aa" });
  await pick("cc");
  await openStudy({ linked: "aa bb" });
  assert.deepEqual(moves(), ["1 1·1", "2 3·3", "2 2·2"]);

  await openStudy({ linked: "dd" });
  assert.deepEqual(moves(), ["1 4·4"]);
  await press("Restore them");
  assert.deepEqual(moves(), ["1 1·1", "2 3·3", "2 2·2"]);
});

test("work whose save is refused stays, and the next try is a new request", async () => {
  server.next(SAVE, refusal("You have 500 studies."), SAVED);
  await leaveWork("dd", GAME);
  await openStudy(GAME);
  await press("Restore them");
  await click("#save");
  assert.deepEqual([text("#save-error"), warnsOnLeaving()], ["You have 500 studies.", true]);
  assert.equal(isInert(), false);

  await click("#save");
  assert.deepEqual([saves(), new Set(saveKeys()).size], [["aa bb cc dd", "aa bb cc dd"], 2]);
});

test("a visitor's board becomes a study once they have signed up, and only then", async () => {
  server.always(SAVE, SAVED);
  await openStudy();
  await fill("[name=title]", "Plan");
  await pick("aa bb");
  assert.deepEqual(saves(), []);
  await openStudy({ user: "7", keepsAtOnce: true, url: "/studies/new/#resume" });
  assert.deepEqual([saves(), server.bodies(SAVE)[0].title], [["aa bb"], "Plan"]);
  assert.deepEqual([visited, localStorage.length], [[SAVED.url], 0]);

  await openStudy({ user: "7" });
  await pick("cc");
  await openStudy({ user: "7", keepsAtOnce: true, how: "reload" });
  assert.deepEqual([saves().length, dots()], [1, "cc"]);
});

for (const [storage, words] of [
  ["sessionStorage", /too large for the tab/],
  ["localStorage", /once the tab is closed/],
]) {
  test(`the board says so when ${storage} has no room`, async () => {
    await openStudy();
    const makeRoom = fillStorage(storage);
    await pick("aa").finally(makeRoom);
    assert.match(text("#not-remembered"), words);
  });
}

test("Save pressed twice makes one study, whether or not its answer has come", async () => {
  await openStudy({ linked: "aa", user: "7" });
  const answer = server.hold(SAVE, SAVED);
  await click("#save", "#save");
  assert.equal(find("#save-form").getAttribute("aria-busy"), "true");
  assert.equal(isInert(), true);
  answer();
  await wait();
  await click("#save");
  assert.deepEqual([saves(), visited], [["aa"], [SAVED.url]]);

  // Back brings the page out of the browser's cache.
  dispatchEvent(Object.assign(new Event("pageshow"), { persisted: true }));
  await pick("bb");
  assert.deepEqual([isInert(), warnsOnLeaving()], [false, true]);
});

test("a save whose answer is lost is repeated with its key, even after a reload", async () => {
  server.next(SAVE, LOST, SAVED);
  await openStudy({ user: "7" });
  await pick("aa");
  await click("#save");
  assert.match(text("#save-error"), /did not answer/);
  await openStudy({ user: "7", how: "reload" });
  await click("#save");
  assert.deepEqual([saves(), new Set(saveKeys()).size, visited], [["aa", "aa"], 1, [SAVED.url]]);
});

test("work done after a save whose answer was lost is not lost with the repeat", async () => {
  server.next(SAVE, LOST, SAVED);
  await openStudy({ user: "7" });
  await pick("aa");
  await click("#save");
  await pick("bb");
  await click("#save");
  assert.deepEqual([saves(), new Set(saveKeys()).size], [["aa", "aa bb"], 2]);
});

test("an edit that slips in during a save stays in the browser", async () => {
  await openStudy({ user: "7" });
  await pick("aa");
  const answer = server.hold(SAVE, SAVED);
  await click("#save");
  await pick("bb");
  answer();
  await wait();
  closeTab();
  await openStudy({ user: "7" });
  await press("Restore them");
  assert.deepEqual([saves(), moves()], [["aa"], ["1 1·1", "2 2·2"]]);
});

test("a new study opens in the same variation, with a move that was still being judged", async () => {
  server.always(SAVE, SAVED);
  await openStudy({ linked: "aa bb cc", user: "7" });
  await goToMove(1);
  const answer = server.hold("/studies/judge/");
  await pick("ee");
  await click("#save");
  answer();
  await wait();
  assert.deepEqual([saves(), visited], [["aa bb cc ee"], ["/studies/own/?move=0&line=Baa,Wee"]]);
});

for (const [presses, facts] of [
  [["#save"], { RE: "B+R", PB: "Ala" }],
  [["#promote", "#save"], { PB: "Ala" }],
]) {
  test(`a record's result is kept only with its main line: ${presses}`, async () => {
    server.always(SAVE, SAVED);
    const steps = withLine(GAME.steps, "ee", 1);
    await openStudy({ ...GAME, steps, tree: { facts: { RE: "B+R", PB: "Ala" } } });
    await pick("ff");
    await click(...presses);
    assert.deepEqual(server.bodies(SAVE)[0].tree.facts, facts);
  });
}

test("work that has been downloaded needs no warning", async () => {
  server.always("/studies/export/", "(;GM[40])");
  mock.method(URL, "createObjectURL", () => "blob:record");
  const download = mock.method(HTMLAnchorElement.prototype, "click", () => {});
  await openStudy();
  await click("#download");
  await pick("aa");
  await fill("[name=title]", "Mój plan?");
  await click("#download");

  assert.deepEqual(
    server.bodies("/studies/export/").map(({ tree }) => lineOf(tree)),
    ["aa"],
  );
  assert.equal(download.mock.calls[0].this.download, "Mój-plan.sgf");
  assert.equal(warnsOnLeaving(), false);
});
