// When editors' work collides, undoing spares the others', and what is lost can be put back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import {
  chapterOf,
  EDITS,
  openLiveStudy,
  READER,
  SENDING_MS,
  writeComment,
} from "./support/live-study.js";
import { goToMove, moves, openStudyList } from "./support/study-pages.js";
import { RING, ROOT, refusal, rejudge, stepsOf, withLine } from "./support/study-server.js";
import {
  click,
  dots,
  fill,
  isDisabled,
  isShown,
  pick,
  press,
  server,
  text,
  texts,
  visited,
  wait,
} from "./support/study-tab.js";

const CHANGED = "Someone has changed this since, so it stays as it is.";

async function clickAndSend(...selectors) {
  await click(...selectors);
  await wait(SENDING_MS);
}

async function use(tool, line) {
  await click(`[data-tool=${tool}]`);
  await pick(line);
  await wait(SENDING_MS);
}

function replaceStep(study, { key, step }, fields) {
  const change = { node: key, was: `W${step.dot}`, step: { ...step, ...fields, key }, later: [] };
  return study.edit({ type: "correct", ...change });
}

test("undo and redo pass over other people's edits", async () => {
  const study = await openLiveStudy("aa");
  await study.play("", "ii");
  assert.ok(isDisabled("#undo"));
  await use("move", "bb");
  await study.play("aa", "cc");
  await clickAndSend("#undo");
  assert.deepEqual([study.stored, isDisabled("#undo")], ["aa cc ii", true]);
  await clickAndSend("#redo");
  assert.deepEqual([study.stored, dots()], ["aa bb cc ii", "aa bb"]);
});

for (const [name, interfere, stored] of [
  ["played on from", (study) => study.play("aa bb", "cc"), "aa bb cc"],
  [
    "commented on",
    (study) => study.edit({ type: "comment", node: study.at("aa bb").key, text: "!", was: "" }),
    "aa bb[!]",
  ],
  ["corrected", (study) => replaceStep(study, study.at("aa bb"), { dot: "ee" }), "aa ee"],
]) {
  test(`a move that someone has ${name} is not undone, but earlier edits are`, async () => {
    const study = await openLiveStudy("aa");
    await writeComment("Mine");
    await use("move", "bb");
    await interfere(study);
    await clickAndSend("#undo");
    assert.equal(text("#refusal"), CHANGED);
    await clickAndSend("#undo");
    assert.equal(study.stored, stored);
  });
}

test("a set-up that someone has added to is not undone", async () => {
  const study = await openLiveStudy();
  await use("blue", "aa bb");
  await replaceStep(study, study.at("set-up"), { red: "cc" });
  await clickAndSend("#undo", "#undo");
  assert.deepEqual([study.stored, text("#refusal")], ["Saabb.cc", CHANGED]);
});

test("a comment that someone has rewritten is not undone", async () => {
  const study = await openLiveStudy("aa");
  await writeComment("Mine");
  await wait(SENDING_MS);
  await study.edit({ type: "comment", node: "1", was: "Mine", text: "Theirs" });
  await clickAndSend("#undo");
  assert.deepEqual([study.stored, text("#refusal")], ["aa[Theirs]", CHANGED]);
});

test("undoing a mark leaves others' marks, and one that has replaced it", async () => {
  const study = await openLiveStudy("aa");
  await use("triangle", "bb cc");
  const add = [{ point: "bb", shape: "cross" }];
  await study.edit({ type: "marks", node: "1", add, remove: [] });
  await clickAndSend("#undo", "#undo");
  assert.deepEqual([study.at("aa").step.marks, text("#refusal")], [add, CHANGED]);
});

test("a label is sent with its spaces as the server will store them", async () => {
  const study = await openLiveStudy();
  await fill("#label-text", " a  b ");
  await use("text", "aa");
  assert.deepEqual(study.sent[0].add, [{ point: "aa", label: "a b" }]);
});

test("a move that two people play at once is one node, which only the first can undo", async () => {
  const study = await openLiveStudy("aa");
  server.next(EDITS, (body) => {
    study.edit({ ...body.operations[0], id: "theirs" });
    return study.answer(body);
  });
  await use("move", "bb");
  assert.deepEqual([moves(), isDisabled("#undo")], [["1 1·1", "2 2·2"], true]);
  await study.edit({ type: "remove", node: "1" });
  assert.ok(isShown("#lost-work"));
});

test("a removal that someone else made first cannot be undone", async () => {
  const study = await openLiveStudy("aa bb");
  study.goOffline();
  await click("#remove");
  await study.edit({ type: "remove", node: "2" });
  await study.goOnline();
  assert.deepEqual([study.stored, isDisabled("#undo")], ["aa", true]);
});

test("an undoing that the server refuses is taken back, with the reason", async () => {
  const study = await openLiveStudy("aa");
  await use("move", "bb");
  study.goOffline();
  await click("#undo");
  await study.play("aa bb", "cc");
  await study.goOnline();
  assert.deepEqual([moves().length, text("#refusal")], [3, "It no longer applies."]);
  assert.deepEqual([isShown("#lost-work"), isDisabled("#redo")], [false, true]);
});

test("refused work is shown with its reason, outlasts the page, and is put back", async () => {
  const study = await openLiveStudy("aa bb");
  study.goOffline();
  await pick("cc");
  await writeComment("<b>Mine");
  await use("square", "ee");
  await study.edit({ type: "remove", node: "2" });
  await study.goOnline();
  assert.deepEqual([dots(), isDisabled("#undo")], ["aa", true]);
  await study.open();
  assert.deepEqual(texts("#lost-work .details *"), [
    "It no longer applies.",
    "Moves: 1",
    "<b>Mine",
  ]);

  await clickAndSend("#restore-work");
  assert.deepEqual([study.stored, dots()], ["aa bb cc[<b>Mine]", "aa bb cc"]);
  assert.deepEqual(study.at("aa bb cc").step.marks, [{ point: "ee", shape: "square" }]);
  assert.deepEqual([isShown("#lost-work"), localStorage.length], [false, 0]);
});

test("a comment that lost to another is put back beside it", async () => {
  const study = await openLiveStudy("aa");
  await writeComment("Mine");
  await study.edit({ type: "comment", node: "1", was: "", text: "Theirs" });
  await wait(SENDING_MS);
  assert.deepEqual([text("#comment-text"), text("#lost-work blockquote")], ["Theirs", "Mine"]);
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "aa[Theirs\n\nMine]");
});

test("a refused set-up comes back as one step, and not one for each dot", async () => {
  const study = await openLiveStudy("aa");
  study.goOffline();
  await use("blue", "bb cc dd");
  await study.edit({ type: "remove", node: "1" });
  await study.goOnline();
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "aa Sbbccdd.");
});

test("work is put back under its move, though that has gained a realm since", async () => {
  const study = await openLiveStudy("cb cc bc gg dc gh");
  study.goOffline();
  await pick("cd");
  await writeComment("Mine");
  server.next(EDITS, ({ operations: [move, comment] }) => {
    study.play("cb cc bc gg dc gh", `cd.${RING}`, { key: move.steps[0].key });
    const applied = { type: "applied", id: move.id, seq: 1, has_changed: true };
    return { outcomes: [applied, { ...refusal("No."), id: comment.id }] };
  });
  await study.goOnline();
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "cb cc bc gg dc gh cd[Mine]");
});

test("stored work that someone removes comes back as it last was, without theirs", async () => {
  const study = await openLiveStudy("aa");
  await study.play("aa", "bb");
  await study.edit({ type: "comment", node: "bb", was: "", text: "Theirs" });
  await goToMove(2);
  await use("move", "cc dd ee");
  await clickAndSend("#undo");
  await goToMove(3);
  server.always("/studies/correct/", rejudge);
  await click("#correct");
  await use("move", "ff");
  await writeComment("Mine");
  await wait(SENDING_MS);
  await study.play("aa bb", "ii");
  await study.edit({ type: "remove", node: "bb" });
  assert.match(text("#lost-work p"), /^Someone has removed a line that held your work/);
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "aa bb ff[Mine] dd");
});

test("a tab knows its own work after a reload, and does not take it for the next user's", async () => {
  const study = await openLiveStudy("aa");
  await use("move", "bb cc");
  await study.open({ user: 8 });
  await study.edit({ type: "remove", node: study.at("aa bb cc").key });
  assert.equal(isShown("#lost-work"), false);
  await study.open();
  await study.edit({ type: "remove", node: "1" });
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "aa bb");
});

test("nobody is told of their own removal, or of one that held none of their work", async () => {
  const study = await openLiveStudy("aa bb");
  await use("move", "cc");
  const { key } = study.at("aa bb cc");
  await clickAndSend("#remove");
  await study.play("aa bb", "cc", { key });
  await study.edit({ type: "remove", node: "2" });
  assert.deepEqual([dots(), isShown("#lost-work")], ["aa", false]);
});

test("a deleted chapter is made again for the work that it held, stored or not", async () => {
  const study = await openLiveStudy("aa");
  await goToMove(0);
  await writeComment("Stored");
  await use("move", "aa bb");
  study.goOffline();
  await pick("cc");
  await study.revise({ chapters: [chapterOf("t")] });
  await study.goOnline();
  assert.deepEqual([isShown("#chapter-gone"), texts("#lost-work blockquote")], [true, ["Stored"]]);

  server.always("/studies/save/", { chapter: "new" });
  await click("#restore-work");
  const [{ title, tree }] = server.bodies("/studies/save/");
  assert.deepEqual([title, tree.width, tree.steps.length], ["Chapter s", 9, 1]);
  assert.deepEqual(visited, ["/studies/s/?chapter=new#restore"]);
  study.leave();
  const overview = { chapters: [chapterOf("new")] };
  const remade = await openLiveStudy("", { id: "new", url: visited[0], overview });
  await wait(SENDING_MS);
  assert.deepEqual([remade.stored, isShown("#lost-work")], ["[Stored] aa bb cc", false]);
});

test("someone who may no longer edit sees their work on their page, and keeps it", async () => {
  const study = await openLiveStudy("aa");
  server.always(EDITS, refusal("You may not edit this study.", "not-an-editor"));
  await use("move", "bb");
  await study.revise(READER);
  await clickAndSend("#restore-work");
  assert.deepEqual([dots(), study.sent.length, isShown("#lost-work")], ["aa bb", 1, true]);
  for (const isSure of [false, true]) {
    globalThis.confirm = () => isSure;
    await click("#discard-work");
    assert.deepEqual([isShown("#lost-work"), localStorage.length], [!isSure, isSure ? 0 : 1]);
  }
});

test("the list of studies shows the text of an edit whose study is gone", async () => {
  const study = await openLiveStudy("aa");
  study.goOffline();
  await writeComment("Mine");
  study.leave();
  server.always(EDITS, refusal("There is nothing at this address.", "not-found"));
  await openStudyList("7");
  await wait(10);
  assert.deepEqual(texts("#lost-edits :is(small, blockquote)"), [
    "There is nothing at this address.",
    "Mine",
  ]);
  assert.equal(find("#lost-edits a").getAttribute("href"), "/studies/s/");
  globalThis.confirm = () => true;
  await press("Discard");
  assert.deepEqual([isShown("#lost-edits"), localStorage.length], [false, 0]);
});

function leaveBackup(steps, user = "7") {
  const backup = { steps, revision: 1, board: "/studies/s/", user };
  localStorage.setItem(`unsaved-study:${user}`, JSON.stringify(backup));
}

test("a backup from when studies had to be saved is merged into the study", async () => {
  const steps = withLine(stepsOf("aa bb"), "cc", 1);
  steps[1].comment = "Mine";
  leaveBackup(steps);
  leaveBackup(stepsOf("ii"), "8");
  const study = await openLiveStudy("aa bb dd");
  assert.equal(texts("#backup li").length, 1);
  await press("Restore them");
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, isShown("#backup")], ["aa[Mine] bb dd cc", false]);
  await clickAndSend("#undo");
  assert.equal(study.stored, "aa bb dd");
});

test("two steps of a backup that hold only comments both come back", async () => {
  leaveBackup([ROOT, ...["One", "Two"].map((comment) => ({ ...ROOT, parent: 0, comment }))]);
  const study = await openLiveStudy();
  await press("Restore them");
  await wait(SENDING_MS);
  assert.equal(study.stored, "-[One] -[Two]");
});

test("someone whose comment clashes goes on typing, and can put all of it back", async () => {
  const study = await openLiveStudy("aa");
  await writeComment("Mi");
  await study.edit({ type: "comment", node: "1", text: "Theirs", was: "" });
  await wait(SENDING_MS);
  await fill("#comment", "Mine, in full");
  assert.ok(find("#comments").classList.contains("editing"));
  assert.deepEqual([study.stored, texts("blockquote")], ["aa[Theirs]", ["Mine, in full"]]);
  await clickAndSend("#restore-work");
  assert.equal(study.stored, "aa[Theirs\n\nMine, in full]");
});

test("an editor who is shut out keeps their work as a study of their own", async () => {
  const study = await openLiveStudy("aa");
  study.goOffline();
  await pick("bb");
  await writeComment("Mine");
  server.always(EDITS, refusal("There is nothing at this address.", "not-found"));
  await study.goOnline();
  await study.tell({ ...refusal("", "not-found"), id: null });
  server.always("/studies/save/", { url: "/studies/own/", study: "own" });
  assert.equal(isShown("#restore-work"), false);
  await click("#rescue-work");
  const [{ tree, is_private }] = server.bodies("/studies/save/");
  assert.equal(is_private, true);
  assert.deepEqual(
    tree.steps.map(({ dot = "", comment = "" }) => dot + comment),
    ["", "aa", "bbMine"],
  );
  assert.deepEqual([visited, localStorage.length], [["/studies/own/"], 0]);
});
