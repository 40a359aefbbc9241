// Stepping through a game, its scores and graphs, and the links to its positions.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { pointAt } from "../../static/js/lib/notation.js";
import { openLiveStudy } from "./support/live-study.js";
import { choosePlot, goToMove, moves, openStudy } from "./support/study-pages.js";
import { COUNT, LOST, RING, ROOT, refusal, stepsOf, withLine } from "./support/study-server.js";
import {
  click,
  dots,
  isDisabled,
  keys,
  pick,
  point,
  points,
  press,
  server,
  text,
  texts,
  visited,
  wait,
} from "./support/study-tab.js";

const GAME = `cb cc bc gg dc gh cd.${RING} ff`;
const FORKED = withLine(stepsOf("aa bb cc"), "ee", 1);
const NO_TERRITORY = { variant: "no-territory" };

const link = () => find("#link").value.replace(location.origin, "");
const afterLoggingIn = () => new URL(find("#log-in").href).searchParams.get("next");
const finalScore = (blue, red) => `<div id="final-score" data-blue="${blue}" data-red="${red}">`;

/** The side whose staircase has a height at its last step. */
function leaderAtEnd() {
  const hasHeight = (path) => !/V-?0\.000H[\d.]+V0z$/.test(path.getAttribute("d"));
  return findAll("#graph path")
    .filter(hasHeight)
    .map((path) => path.getAttribute("class"));
}

test("the score, the clocks, the comment and the screen reader follow the position", async () => {
  const steps = stepsOf(GAME);
  Object.assign(steps[2], { left: 50_000, spent: 10_000, comment: "too <b>deep</b>" });
  await openStudy({ steps, shown: 0 });

  await click("[data-step=capture]");
  assert.deepEqual(texts(".captured"), ["1", "0"]);
  assert.match(text(".announcements"), /Blue: column 3, row 4\. Blue captures 1 dot\./);
  await keys("ArrowLeft");
  assert.deepEqual(texts(".captured"), ["0", "0"]);
  await goToMove(2);
  assert.equal(dots(), "cb cc");
  assert.equal(text("#comment-text"), "too <b>deep</b>");
  assert.deepEqual(texts(".clock"), ["", "0:50"]);
  choosePlot("spent");
  assert.equal(text("#plot-max"), "±10 s");
});

for (const [name, interrupt, place] of [
  ["choosing a move", () => press("2 3·3"), "2/8"],
  ["playing a move", () => pick("cc"), "2/8"],
  ["opening the comment", () => click("#edit-comment"), "1/8"],
]) {
  test(`${name} stops the autoplay`, async () => {
    await openStudy({ steps: stepsOf(GAME), shown: 0, tree: NO_TERRITORY });
    await click("[data-step=play]");
    await wait(700);
    await interrupt();
    await wait(1500);
    assert.equal(text(".move-number"), place);
  });
}

test("move numbers and pools are drawn when they are asked for", async () => {
  await openStudy({ steps: stepsOf(GAME) });
  await wait(200);
  assert.deepEqual([texts(".labelled"), findAll(".ring").length, text("#count")], [[], 0, ""]);

  await click("#show-numbers", "#show-pools");
  assert.equal(text(".labelled[data-point=cd]"), "7");
  assert.equal(findAll(".ring.red").length, 1);
  assert.equal(texts("#count tr").at(-1), "Total12");
});

test("a mouse picks a position on the graph at once, and a finger only if it does not scroll", async () => {
  await openStudy({ steps: stepsOf(GAME) });
  const graph = find("#graph");
  mock.method(graph, "getBoundingClientRect", () => ({ left: 0, width: 80 }));
  const shownAfter = (type, clientX, clientY, pointerType) => {
    point(graph, type, { clientX, clientY, pointerType, buttons: 1 });
    return text(".move-number");
  };

  assert.equal(shownAfter("pointerdown", 60, 0, "mouse"), "6/8");
  assert.equal(shownAfter("pointermove", 20, 90, "mouse"), "2/8");
  assert.equal(shownAfter("pointerup", 10, 0, "mouse"), "1/8");
  assert.equal(shownAfter("pointermove", 70, 0, "mouse"), "1/8");
  assert.equal(shownAfter("pointerdown", 40, 0, "touch"), "1/8");
  assert.equal(shownAfter("pointermove", 40, 30, "touch"), "1/8");
  assert.equal(shownAfter("pointermove", 70, 5, "touch"), "7/8");
});

test("a variation is listed under the move that it replaces, and the arrows lead to it", async () => {
  await openStudy({ steps: FORKED, shown: 2 });
  assert.deepEqual(moves(), ["1 1·1", "2 2·2", "2 5·5", "3 3·3"]);
  assert.deepEqual(texts("#moves .variation"), ["2 5·5"]);
  assert.ok(isDisabled("#back-to-main"));

  await keys("ArrowDown");
  assert.equal(dots(), "aa ee");
  await click("#back-to-main");
  assert.equal(dots(), "aa");
  await press("3 3·3");
  assert.equal(dots(), "aa bb cc");
});

test("a set-up in a branch replaces dots in that branch only", async () => {
  const setUp = { kind: "set-up", blue: "", red: "gg", empty: "dd", realms: [] };
  const branch = { ...ROOT, ...setUp, parent: 2, comment: "Suppose so" };
  await openStudy({ steps: withLine([...stepsOf("dd de ee ed"), branch], "dd"), shown: 4 });
  assert.deepEqual(moves(), ["1 4·4", "2 4·5", "3 5·5", "Set-up", "3 4·4", "4 5·4"]);

  await press("Set-up");
  assert.deepEqual([dots("blue"), dots("red"), text("#comment-text")], ["", "de gg", "Suppose so"]);
  assert.match(text(".announcements"), /row 7: red dot\. column 4, row 4: no dot\./);
  await click("[data-step=forward]");
  assert.equal(link(), "/studies/new/?move=2&line=S.gg.dd.B,Bdd");
  await press("4 5·4");
  assert.equal(dots(), "dd de ed ee");
});

test("a position's marks are drawn and read out, as text", async () => {
  const marks = [
    { point: "ee", shape: "triangle" },
    { point: "aa", shape: "cross" },
    { point: "dd", label: "<b>" },
  ];
  await openStudy({ steps: stepsOf("dd"), data: { shown_marks: marks } });
  assert.deepEqual([points(".mark.triangle"), points(".mark.cross")], ["ee", "aa"]);
  assert.equal(text(".mark.label.blue"), "<b>");
  assert.match(text("#marks-text"), /^column 5, row 5: triangle\..* label <b>\.$/);

  await click("[data-step=back]");
  assert.deepEqual([points(".mark"), text("#marks-text")], ["", ""]);
});

for (const [komi, red, lead] of [
  [0, 2, "Red +1"],
  [1.5, 3.5, "Red +2.5"],
]) {
  test(`the last position shows the count that decided the game, with komi ${komi}`, async () => {
    const data = { komi, final_count: COUNT };
    await openStudy({ steps: stepsOf(GAME), markup: finalScore(1, red), data });
    assert.deepEqual(texts(".captured"), ["1", `${red}`]);
    assert.match(text("#final-score"), /Free points in pools/);
    assert.equal(texts("#final-score tr").at(-1), `Total1${red}`);
    assert.deepEqual([text("#plot-value"), leaderAtEnd()], [lead, ["red"]]);

    await click("[data-step=back]");
    assert.deepEqual(texts(".captured"), ["1", "0"]);
  });
}

test("a count that did not give the result is not passed off as its reason", async () => {
  const data = { komi: 0.5, final_count: COUNT };
  await openStudy({ steps: stepsOf(GAME), markup: finalScore(1, 0.5), data });
  assert.deepEqual(texts("#final-score tbody tr"), ["Dots taken10", "Komi00.5", "Total10.5"]);
});

test("a study of a counted game shows the count where its record has pools", async () => {
  const steps = stepsOf(GAME);
  steps.at(-1).pools = COUNT.pools;
  await openStudy({ steps, data: { komi: 0.5 } });
  await wait(200);
  assert.deepEqual(texts(".captured"), ["1", "2.5"]);
});

test("the graph plots the server's leads, and asks only for those that it lacks", async () => {
  server.next("/studies/leads/", { leads: [0, 15, 15, 157] }, { leads: [-3] });
  await openStudy({ steps: FORKED, shown: 3 });
  assert.equal(find("#graph").getAttribute("aria-busy"), "true");
  await wait(200);
  assert.deepEqual([text("#plot-value"), leaderAtEnd()], ["Blue +157", ["blue"]]);
  assert.equal(find("#graph").getAttribute("aria-busy"), "false");
  await click("[data-step=back]");
  assert.equal(text("#plot-value"), "Blue +15");

  await press("2 5·5");
  await wait(200);
  assert.deepEqual([text("#plot-value"), leaderAtEnd()], ["Red +3", ["red"]]);
  await pick("ff");
  await wait(200);
  assert.equal(text("#plot-value"), "Red +1");
  assert.deepEqual(
    server.bodies("/studies/leads/").map(({ start }) => start),
    [0, 2],
  );
});

test("without territory the lead is the captures less the komi", async () => {
  await openStudy({ steps: stepsOf(GAME), tree: NO_TERRITORY, data: { komi: 0.5 } });
  await wait(200);
  assert.equal(text("#plot-value"), "Blue +0.5");
  assert.deepEqual(server.bodies("/studies/leads/"), []);
});

test("the graph and the board each say so when the server does not answer", async () => {
  server.always("/studies/leads/", LOST);
  server.always("/studies/judge/", LOST);
  await openStudy({ linked: "aa bb" });
  await wait(200);
  assert.match(text("#no-leads"), /did not answer/);
  assert.match(text("#refusal"), /did not answer/);
});

test("a game's link counts along its moves, and spells out what leaves them", async () => {
  await openStudy({ steps: FORKED, shown: 3, url: "/games/one/" });
  assert.equal(link(), "/games/one/");
  await goToMove(2);
  assert.equal(link(), "/games/one/?move=2");

  await keys("ArrowDown");
  await pick("hh");
  await wait(200);
  assert.equal(link(), "/games/one/?move=1&line=Wee,Bhh");
  assert.equal(location.search, "?move=1&line=Wee,Bhh");
});

test("a study's link spells out every move, since its main line may change", async () => {
  await openLiveStudy("", { steps: FORKED });
  await wait(200);
  assert.equal(link(), "/studies/s/?move=0&line=Baa,Wbb,Bcc");
  assert.equal(location.search, "");
});

test("logging in comes back to the position, and resumes if moves come after it", async () => {
  await openStudy({ linked: "aa bb", data: { query: "size=9" }, markup: '<input name="next">' });
  assert.equal(afterLoggingIn(), "/studies/new/?size=9&move=0&line=Baa,Wbb");
  await click("[data-step=back]");
  assert.equal(afterLoggingIn(), "/studies/new/?size=9&move=0&line=Baa#resume");
  assert.equal(find("[name=next]").value, afterLoggingIn());
});

test("a line too long for an address is resumed from the tab, and has no link", async () => {
  const line = Array.from({ length: 1900 }, (_, at) => pointAt(at % 52, Math.floor(at / 52)));
  const board = { tree: { ...NO_TERRITORY, width: 52, height: 52 }, data: { query: "size=52" } };
  await openStudy({ ...board, linked: line.join(" ") });
  await wait(200);
  assert.deepEqual([link(), location.hash], ["", "#resume"]);

  await goToMove(899);
  assert.match(link(), /^\/studies\/new\/\?size=52&move=0&line=/);
  assert.equal(afterLoggingIn(), "/studies/new/?size=52#resume");
  await openStudy({ ...board, url: afterLoggingIn(), user: "7" });
  assert.equal(text(".move-number"), "899/1900");
});

test("playing from here stores the shown position once, and opens its form", async () => {
  await openStudy({ steps: stepsOf("aa bb cc"), shown: 2 });
  server.next("/studies/position/", refusal("The game is over."));
  await click("[data-play-from]");
  assert.equal(text("#no-game"), "The game is over.");

  const answer = server.hold("/studies/position/", { id: "kept" });
  await click("[data-play-from]", "[data-play-from]");
  answer();
  await wait();
  const [, ...sent] = server.bodies("/studies/position/");
  assert.deepEqual(
    sent.map(({ tree }) => tree.steps),
    [stepsOf("aa bb")],
  );
  assert.deepEqual([visited, text("#no-game")], [["/invitations/new/?position=kept"], ""]);
});
