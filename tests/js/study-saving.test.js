// Work on a study board is neither lost nor saved twice, and each piece of it is kept apart.
import assert from "node:assert/strict";
import { afterEach, mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { goToMove, moves, openStudy } from "./support/study-pages.js";
import { LOST, refusal, stepsOf, withLine } from "./support/study-server.js";
import {
  click,
  closeTab,
  dots,
  fill,
  isShown,
  openPage,
  pick,
  press,
  server,
  text,
  texts,
  visited,
  wait,
} from "./support/study-tab.js";

const SAVE = "/studies/save/";
const OWN = { steps: stepsOf("aa bb cc"), user: "7", revision: 1, url: "/studies/own/" };

const saved = ({ revision }) => ({ id: "own", url: "/studies/own/", revision: revision + 1 });
const lineOf = ({ steps }) => steps.flatMap(({ dot }) => dot ?? []).join(" ");
const saves = () =>
  server.bodies(SAVE).map(({ id, revision, tree }) => [id, revision, lineOf(tree)]);

function warnsOnLeaving() {
  const event = new Event("beforeunload", { cancelable: true });
  dispatchEvent(event);
  return event.defaultPrevented;
}

async function leaveWork(line, board) {
  await openStudy(board);
  await pick(line);
  closeTab();
}

function fillStorage(name) {
  const storage = globalThis[name];
  const full = {
    getItem: (key) => storage.getItem(key),
    removeItem: (key) => storage.removeItem(key),
    setItem: () => assert.fail("No room"),
  };
  const descriptor = Object.getOwnPropertyDescriptor(globalThis, name);
  Object.defineProperty(globalThis, name, { value: full, configurable: true });
  return () => Object.defineProperty(globalThis, name, descriptor);
}

afterEach(() => delete globalThis.confirm);

test("leaving warns only of work that would be lost", async () => {
  server.always(SAVE, saved);
  await openStudy({ ...OWN, linked: "dd" });
  await click("[data-step=back]");
  assert.equal(warnsOnLeaving(), false);
  await pick("ee");
  assert.deepEqual([warnsOnLeaving(), isShown("#unsaved")], [true, true]);
  await click("#undo");
  assert.deepEqual([warnsOnLeaving(), isShown("#unsaved")], [false, false]);

  await click("#redo", "#save");
  assert.deepEqual([warnsOnLeaving(), text("#save-status")], [false, "Saved."]);
  closeTab();
  await openStudy(OWN);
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

  await openPage("pages/unsaved-studies.js", '<section id="unsaved-work"><ul></ul></section>', {});
  dispatchEvent(new Event("pageshow"));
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

test("restored work is saved against the revision that it began from", async () => {
  server.always(SAVE, refusal("It was saved elsewhere."));
  await leaveWork("dd", OWN);
  await openStudy({ ...OWN, revision: 2 });
  await press("Restore them");
  await click("#save");
  assert.deepEqual(saves(), [["own", 1, "aa bb cc dd"]]);
  assert.deepEqual([text("#save-error"), warnsOnLeaving()], ["It was saved elsewhere.", true]);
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
  const answer = server.hold(SAVE, saved);
  await click("#save", "#save");
  assert.equal(find("#save-form").getAttribute("aria-busy"), "true");
  answer();
  await wait();
  await click("#save");
  assert.deepEqual([saves(), visited], [[[undefined, 0, "aa"]], ["/studies/own/#resume"]]);
  await pick("bb");
  assert.equal(warnsOnLeaving(), false);
  // Back brings the page out of the browser's cache.
  dispatchEvent(new Event("pageshow"));
  assert.equal(warnsOnLeaving(), true);
});

test("a study is saved again only when it has changed", async () => {
  server.always(SAVE, saved);
  await openStudy(OWN);
  await pick("dd");
  await click("#save", "#save");
  await fill("[name=title]", "Renamed");
  assert.ok(warnsOnLeaving());
  await click("#save", "#save-copy");
  assert.deepEqual(
    server.bodies(SAVE).map(({ id, revision, title }) => [id, revision, title]),
    [
      ["own", 1, "Study"],
      ["own", 2, "Renamed"],
      [undefined, 0, "Renamed"],
    ],
  );
});

for (const [name, board, id, revision] of [
  ["a new study", { linked: "aa bb cc", user: "7" }, undefined, 0],
  ["a stored study", OWN, "own", 1],
]) {
  test(`a save of ${name} whose answer is lost is repeated before later changes`, async () => {
    server.next(SAVE, LOST, saved, saved);
    await openStudy(board);
    await click("#save");
    assert.match(text("#save-error"), /did not answer/);
    await pick("dd");
    await click("#save");

    const lost = [id, revision, "aa bb cc"];
    assert.deepEqual(saves(), [lost, lost, ["own", revision + 1, "aa bb cc dd"]]);
    const [first, again, later] = server.headers(SAVE).map((each) => each["Idempotency-Key"]);
    assert.deepEqual([again === first, later === first], [true, false]);
    assert.equal(text("#save-error"), "");
  });
}

test("a new study opens in the same variation, with what was played during the save", async () => {
  await openStudy({ linked: "aa bb cc", user: "7" });
  await goToMove(1);
  await pick("ee");
  const answer = server.hold(SAVE, saved);
  await click("#save");
  await pick("ff");
  answer();
  await wait();

  await openStudy({ ...OWN, steps: server.bodies(SAVE)[0].tree.steps, shown: 3, url: visited[0] });
  assert.deepEqual([dots(), isShown("#unsaved")], ["aa ee ff", true]);
});

test("a record's result is kept only while its main line is", async () => {
  server.always(SAVE, saved);
  const steps = withLine(OWN.steps, "ee", 1);
  await openStudy({ ...OWN, steps, tree: { facts: { RE: "B+R", PB: "Ala" } } });
  await pick("ff");
  await click("#save", "#promote", "#save");
  assert.deepEqual(
    server.bodies(SAVE).map(({ tree }) => tree.facts),
    [{ RE: "B+R", PB: "Ala" }, { PB: "Ala" }],
  );
});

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
