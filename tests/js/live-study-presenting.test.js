// One person presents and the others follow, or try moves of their own. A chapter may follow a game.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import {
  chapterOf,
  openLiveStudy,
  READER,
  SENDING_MS,
  setHidden,
  writeComment,
} from "./support/live-study.js";
import { goToMove, moves } from "./support/study-pages.js";
import {
  click,
  dots,
  fillStorage,
  isShown,
  pick,
  points,
  press,
  text,
  texts,
  visited,
  wait,
} from "./support/study-tab.js";

const PRESENTER = { presenter: "Me", is_presenter: true };
const LIVE_GAME = { chapter: { is_live: true }, played: ["1", "2"] };

async function join(overview, options) {
  const all = { overview: { presenter: "Ala", ...overview }, ...options };
  const study = await openLiveStudy("aa bb cc", all);
  await study.gather();
  return study;
}

const show = (study, node, chapter = "s") => study.edit({ type: "show", chapter, node });
const shows = (study) => study.sent.flatMap(({ type, node }) => (type === "show" ? node : []));

test("a follower goes where the presenter does, wanders off, and returns in one press", async () => {
  const study = await join(READER);
  await show(study, "1");
  assert.deepEqual([dots(), text("#presenter")], ["aa", "You are following Ala."]);
  assert.equal(isShown("#follow"), false);

  await goToMove(3);
  await show(study, "2");
  assert.deepEqual([dots(), text("#presenter")], ["aa bb cc", "Ala is presenting."]);
  await click("#follow");
  assert.equal(dots(), "aa bb");
  await show(study, "0");
  await wait(SENDING_MS);
  assert.deepEqual([dots(), study.sent, location.search], ["", [], ""]);
});

test("a follower whose position is removed goes on following", async () => {
  const study = await join(READER);
  await study.edit({ type: "remove", node: "3" });
  await show(study, "1");
  assert.equal(dots(), "aa");
});

test("a presenter who is away leads nobody", async () => {
  const study = await join(READER);
  await study.gather({ has_presenter: false });
  await show(study, "1");
  assert.deepEqual([dots(), isShown("#presentation")], ["aa bb cc", false]);
  await study.gather();
  assert.equal(dots(), "aa");
});

test("a follower is taken to the presenter's chapter once in view, with their chat draft", async () => {
  const study = await join(READER);
  find("#chat input").value = "Why not";
  setHidden(true);
  await show(study, "1", "t");
  assert.deepEqual(visited, []);
  setHidden(false);
  assert.deepEqual(visited, ["/studies/s/?chapter=t"]);
  await study.open({ id: "t", url: visited[0] });
  await study.gather();
  assert.deepEqual([dots(), find("#chat input").value], ["aa", "Why not"]);
});

test("a follower who picks another chapter is not pulled back", async () => {
  const study = await join(READER);
  await show(study, "1");
  find("#chapters").addEventListener("click", (event) => event.preventDefault());
  await click("#chapters li:last-child a");
  await study.open({ id: "t", url: "/studies/s/?chapter=t" });
  await study.gather();
  assert.deepEqual([visited, isShown("#follow")], [[], true]);
});

test("a player is not taken to the chapter that follows their own game", async () => {
  const chapters = [chapterOf("s"), chapterOf("t", { is_closed: true })];
  await show(await join({ ...READER, chapters }), "1", "t");
  assert.deepEqual([visited, texts("#chapters a")], [[], ["Chapter s"]]);
});

test("an editor who begins a comment stays with it, and it is saved", async () => {
  const study = await join();
  await writeComment("Mine");
  await show(study, "1");
  await wait(SENDING_MS);
  assert.deepEqual([dots(), study.stored], ["aa bb cc", "aa bb cc[Mine]"]);
});

test("a tab with no room to remember that it has wandered off still saves", async () => {
  const study = await join();
  const makeRoom = fillStorage("sessionStorage");
  await writeComment("Mine").finally(makeRoom);
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, isShown("#follow")], ["aa bb cc[Mine]", true]);
});

test("a presenter sends positions only in company, and only the last of a quick run", async () => {
  const study = await openLiveStudy("aa bb cc", { overview: PRESENTER });
  await study.gather({ count: 1, pages: 1 });
  await goToMove(1);
  await wait(SENDING_MS);
  assert.deepEqual([shows(study), isShown("#presentation")], [[], false]);
  await study.gather();
  await wait(SENDING_MS);
  for (const number of [2, 3, 0]) await goToMove(number);
  assert.equal(localStorage.length, 0);
  await wait(SENDING_MS);
  assert.deepEqual([shows(study), text("#presenter")], [["1", "0"], "You are presenting."]);
});

test("a presenter's tab goes on leading once it is out of view", async () => {
  const study = await join(PRESENTER);
  await wait(SENDING_MS);
  setHidden(true);
  await goToMove(1);
  await wait(SENDING_MS);
  setHidden(false);
  assert.deepEqual(shows(study), ["3", "1"]);
});

test("a presenter's new move is stored before it is shown", async () => {
  const study = await join(PRESENTER);
  await pick("dd");
  await wait(SENDING_MS);
  assert.deepEqual(
    study.sent.map(({ type }) => type),
    ["add", "show"],
  );
  assert.equal(study.shown.node, study.at("aa bb cc dd").key);
});

test("a presenter's other page follows them, and leads once it is used", async () => {
  const study = await join(PRESENTER);
  await wait(SENDING_MS);
  await show(study, "1");
  await wait(SENDING_MS);
  assert.deepEqual([dots(), shows(study)], ["aa", ["3"]]);
  await goToMove(2);
  await wait(SENDING_MS);
  assert.deepEqual(shows(study), ["3", "2"]);
});

test("whoever hands the board over follows, and can take it back", async () => {
  const study = await join(PRESENTER);
  await press("Hand over");
  await wait(SENDING_MS);
  await study.revise({ presenter: "Ala", is_presenter: false });
  await show(study, "1");
  assert.equal(dots(), "aa");
  await click("#present");
  await wait(SENDING_MS);
  assert.deepEqual(
    study.sent.flatMap(({ nick }) => nick ?? []),
    ["Ala", "Me"],
  );
});

test("a watcher's moves stay on their page, until they are handed the board", async () => {
  const study = await join(READER);
  await pick("dd");
  await study.play("aa bb cc", "ee");
  await wait(SENDING_MS);
  assert.deepEqual([dots(), texts("#moves .unplayed"), study.sent], ["aa bb cc dd", ["4 4·4"], []]);

  await study.revise(PRESENTER);
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, texts("#moves .unplayed")], ["aa bb cc ee dd", []]);
  assert.deepEqual(shows(study), [study.at("aa bb cc dd").key]);
});

test("a watcher's address holds the moves that they have tried", async () => {
  await openLiveStudy("aa", { overview: READER });
  await pick("bb");
  await wait(SENDING_MS);
  assert.equal(location.search, "?move=0&line=Baa,Wbb");
});

test("a link keeps its position and marks, and stores nothing", async () => {
  const data = { shown_marks: [{ point: "ee", shape: "cross" }] };
  const url = "/studies/s/?move=0&line=Baa,Wdd&marks=MAee";
  const study = await join({}, { url, shown: 1, linked: "dd", data });
  await show(study, "3");
  await wait(SENDING_MS);
  assert.deepEqual([dots(), points(".mark"), study.sent], ["aa dd", "ee", []]);
  assert.equal(find("#link").value, location.origin + url);
});

test("an editor who builds on a link's line stores it, and can remove it for good", async () => {
  const study = await openLiveStudy("aa", { url: "/studies/s/?move=0", linked: "bb cc" });
  await writeComment("Mine");
  await wait(SENDING_MS);
  assert.equal(study.stored, "aa bb cc[Mine]");
  await goToMove(2);
  await click("#remove");
  await wait(SENDING_MS);
  assert.deepEqual([study.stored, moves()], ["aa", ["1 1·1"]]);
});

test("a study that is taken away says so, and takes no more edits", async () => {
  const study = await join();
  await click("[data-tool=cross]");
  await study.tell({ type: "refused", id: null, reason: "not-found", message: "" });
  await pick("dd");
  await wait(SENDING_MS);
  assert.deepEqual([isShown("#study-gone"), isShown("#chapter-gone")], [true, false]);
  assert.deepEqual([dots(), study.sent], ["aa bb cc dd", []]);
});

test("a board at a followed game's last move advances with it, without the computer", async () => {
  const study = await openLiveStudy("aa bb ii", LIVE_GAME);
  assert.deepEqual([dots(), isShown("#computer")], ["aa bb", false]);
  await study.play("aa bb", "cc", { is_played: true });
  assert.deepEqual([dots(), points(".dot.unplayed")], ["aa bb cc", ""]);
  await goToMove(1);
  await study.play("aa bb cc", "dd", { is_played: true });
  assert.equal(dots(), "aa");

  await study.revise({ chapters: [chapterOf("s")] });
  assert.deepEqual([isShown("#game-over"), isShown("#computer")], [true, true]);
});

test("a variation's dots look different, and one press returns to the game", async () => {
  const study = await openLiveStudy("aa bb", LIVE_GAME);
  await pick("ee ff");
  await study.play("aa bb", "cc", { is_played: true });
  assert.deepEqual([dots(), points(".dot.unplayed")], ["aa bb ee ff", "ee ff"]);
  await press("Return to the game");
  assert.equal(dots(), "aa bb cc");
});

test("a game's move does not take the board from under a comment", async () => {
  const study = await openLiveStudy("aa bb", LIVE_GAME);
  await writeComment("Mine");
  await study.play("aa bb", "cc", { is_played: true });
  assert.deepEqual([dots(), isShown(".editing")], ["aa bb", true]);
});

test("a watcher who has tried the move that is then played goes on with the game", async () => {
  const study = await openLiveStudy("aa bb", { ...LIVE_GAME, overview: READER });
  await pick("cc");
  await study.play("aa bb", "cc", { is_played: true });
  assert.deepEqual([moves().length, points(".dot.unplayed")], [3, ""]);
  await study.play("aa bb cc", "dd", { is_played: true });
  assert.equal(dots(), "aa bb cc dd");
});
