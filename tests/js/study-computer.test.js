// The computer's best moves, its review of a game, and trying a mistake again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { fakeSockets } from "./support/socket.js";
import { choosePlot, openStudy, REVIEW } from "./support/study-pages.js";
import { RING, refusal, stepsOf } from "./support/study-server.js";
import {
  click,
  dots,
  isShown,
  pick,
  point,
  points,
  press,
  server,
  text,
  texts,
  wait,
} from "./support/study-tab.js";

const SUGGEST = "/studies/suggest/";
const [, BEST, REPLY] = stepsOf(`dd.${RING} ee`);
const ADVICE = {
  moves: [
    { dot: "dd", lead: 2.5, win_chance: 0.8, line: [BEST, REPLY] },
    { dot: "ff", lead: -1, win_chance: 0.4, line: stepsOf("ff").slice(1) },
  ],
  stops: false,
  blue: { lead: 2.5, win_chance: 0.8 },
  ownership: [1, 0.05, ...Array(8).fill(0), -0.25],
  is_final: true,
};
const PROGRESS = { type: "progress", done: 0, total: 3, place: 0, is_delayed: false };
const FINDINGS = {
  type: "findings",
  mistakes: [
    {
      move: 1,
      colour: "blue",
      loss: 3,
      better: "dd",
      win_chances: [0.8, 0.3],
      line: [BEST, REPLY],
    },
    { move: 2, colour: "red", loss: 0, better: null, win_chances: [0.7, 0.5], line: [] },
  ],
  estimates: [
    { step: 0, lead: 3, win_chance: 0.8 },
    { step: 1, lead: -1, win_chance: 0.3 },
  ],
};

const depthsAsked = () => server.bodies(SUGGEST).map(({ depth }) => depth);
const prompt = () => [text("#prompt h2"), ...texts("#prompt button")];

function grade(verdict) {
  const estimate = (lead, win_chance) => ({ lead, win_chance });
  return { verdict, tried: estimate(1, 0.6), played: estimate(-1, 0.3), best: estimate(3, 0.8) };
}

async function analyse(board) {
  await openStudy(board);
  await click("#suggest");
  await wait(200);
}

async function review(findings = FINDINGS, tree = {}) {
  server.next("/review/", findings);
  await openStudy({ steps: stepsOf("ia gg hh"), markup: REVIEW, tree });
  await click("#review");
}

async function tryAgain(tree) {
  await review(FINDINGS, tree);
  await click("#mistakes button");
  await press("Try again");
}

test("the best moves are listed and drawn, and one can be previewed and played", async () => {
  server.always(SUGGEST, ADVICE);
  await analyse();
  assert.equal(text("#prospects"), "Expected lead: Blue +2.5. Win chance: Blue 80%.");
  assert.deepEqual(texts("#suggestions button"), [
    "1) 4·4: 80% to win, lead +2.5",
    "2) 6·6: 40% to win, lead −1",
  ]);
  assert.deepEqual([points(".suggestion"), points(".lesser")], ["dd ff", "ff"]);

  point(find("#suggestions button"), "pointermove");
  assert.deepEqual([points(".expected"), points(".suggestion")], ["dd ee", ""]);
  point(find("#suggestions button"), "pointerleave");
  assert.equal(points(".expected"), "");
  point(find("#suggestions button"), "pointermove", { pointerType: "touch" });
  point(find("#suggestions button"), "pointerleave", { pointerType: "touch" });
  assert.equal(points(".expected"), "");
  await click("#suggestions button");
  assert.deepEqual([dots(), texts(".captured")], ["dd", ["1", "0"]]);
});

test("the keyboard's focus previews a line too", async () => {
  server.always(SUGGEST, ADVICE);
  await analyse();
  find("#suggestions button").focus();
  assert.equal(points(".expected"), "dd ee");
  find("#suggestions button").blur();
  assert.equal(points(".expected"), "");
});

test("STOP comes first where it is the best", async () => {
  server.always(SUGGEST, { ...ADVICE, stops: true });
  await analyse({ tree: { variant: "no-territory" } });
  await press("1) STOP");
  assert.deepEqual(texts("#moves button"), ["1 STOP"]);
});

test("the map has a shape for each likely owner, and a smaller one for less likely", async () => {
  server.always(SUGGEST, ADVICE);
  await openStudy();
  await click("#show-ownership");
  await wait(200);
  assert.deepEqual(
    findAll(".ownership").map((path) => path.getAttribute("d")),
    ["M0 0m-0.44 -0.44h0.88v0.88h-0.88z", "M1 1m0 -0.29l0.29 0.29l-0.29 0.29l-0.29 -0.29z"],
  );
  assert.equal(points(".suggestion"), "");
  await click("#show-ownership");
  assert.equal(findAll(".ownership").length, 0);
});

test("answers deepen while one lingers, until the last", async () => {
  server.always(SUGGEST, ({ depth }) => ({ ...ADVICE, is_final: depth === 2 }));
  await analyse();
  assert.deepEqual([depthsAsked(), findAll(".thinking").length], [[0], 1]);
  await wait(3000);
  assert.deepEqual([depthsAsked(), findAll(".thinking").length], [[0, 1, 2], 0]);
});

test("the analysis follows the board, a question at a time, and never shows a late answer", async () => {
  const [late, wanted] = [server.hold(SUGGEST, ADVICE), server.hold(SUGGEST, ADVICE)];
  await analyse({ linked: "aa bb" });
  await click("#show-ownership", "[data-step=back]", "[data-step=first]");
  await wait(500);
  const lengthsAsked = () => server.bodies(SUGGEST).map(({ tree }) => tree.steps.length - 1);
  assert.deepEqual(lengthsAsked(), [2]);

  late();
  await wait(500);
  assert.deepEqual([lengthsAsked(), text("#prospects")], [[2, 0], "Thinking…"]);
  assert.equal(findAll(".suggestion, .ownership").length, 0);
  wanted();
  await wait();
  assert.equal(points(".suggestion"), "dd ff");
});

test("a busy computer is asked a few more times, and then the reader may ask again", async () => {
  server.always(SUGGEST, refusal("Busy.", "computer-busy"));
  await analyse();
  assert.equal(text("#prospects"), "Thinking…");
  await wait(6000);
  assert.deepEqual([depthsAsked().length, text("#no-advice")], [7, "Busy."]);

  server.always(SUGGEST, ADVICE);
  await click("#analyse-again");
  await wait(200);
  assert.deepEqual([points(".suggestion"), isShown("#no-advice")], ["dd ff", false]);
});

test("best moves after the game's end give a plain note", async () => {
  server.always(SUGGEST, refusal("The game is over.", "game-over"));
  await analyse();
  assert.match(text("#prospects"), /^The game is over here/);
  assert.equal(isShown("#no-advice"), false);
});

test("a review shows its place and its progress, and outlasts a lost connection", async () => {
  const sockets = fakeSockets();
  await openStudy({ steps: stepsOf("ia gg hh"), markup: REVIEW });
  server.next("/review/", { ...PROGRESS, place: 2 }, FINDINGS);
  await click("#review", "#review");
  assert.match(text("#review-status"), /^Place in the queue: 2\. The review goes on/);
  sockets[0].accept();
  sockets[0].deliver({ ...PROGRESS, done: 1 });
  assert.deepEqual([find("#review-progress").value, find("#review-progress").max], [1, 3]);
  assert.match(text("#review-status"), /^The review goes on/);
  sockets[0].drop();
  await wait(3000);
  assert.deepEqual([isShown("#review-status"), isShown("#review-offline")], [false, true]);

  sockets[1].accept();
  sockets[1].deliver({ type: "ended" });
  await wait(10);
  assert.deepEqual([sockets.length, sockets[1].readyState], [2, WebSocket.CLOSED]);
  assert.equal(find("#review-sheet").dataset.state, "finished");
  assert.deepEqual(texts("#mistakes button"), [
    "Move 1: Blue lost about 3 dots 80% → 30%",
    "Move 2: Red missed a chance 70% → 50%",
  ]);
  assert.deepEqual([find("#plot").value, text("#plot-value")], ["expected-lead", "Red +1"]);
  choosePlot("win-chance");
  assert.deepEqual([text("#plot-value"), text("#plot-max")], ["Red 70%", ""]);
  assert.deepEqual(
    findAll(".mistake").map((flag) => [flag.className, Math.round(parseFloat(flag.style.left))]),
    [
      ["mistake blue", 33],
      ["mistake red", 67],
    ],
  );
});

test("a review that is refused says why, and can be asked for again", async () => {
  await review(refusal("Not yet."));
  assert.deepEqual([text("#no-review"), find("#review-sheet").dataset.state], ["Not yet.", "idle"]);
  server.next("/review/", { ...FINDINGS, mistakes: [] });
  await click("#review");
  assert.equal(text("#no-review"), "");
  assert.equal(text("#review-status"), "The computer found no large mistake.");
});

test("a mistake that is stepped through marks its better move, and is closed once it is left", async () => {
  await review();
  await click("#mistakes button", "[data-step=last]", "[data-step=back]", "[data-step=back]");
  assert.deepEqual([text(".suggestion[data-point=dd]"), isShown("#prompt")], ["!", false]);
  assert.equal(findAll("#mistakes .current.blue").length, 1);
});

test("opening a mistake goes back to the tool that plays moves", async () => {
  await review();
  await click("[data-tool=triangle]", "#mistakes button");
  assert.equal(find("[data-tool][aria-pressed=true]").dataset.tool, "move");
});

test("a mistake that an edit removes leaves the list, and undoing brings it back", async () => {
  await review();
  await click("#mistakes button.red", "#remove");
  assert.deepEqual([texts("#mistakes button").length, isShown("#prompt")], [1, false]);
  await click("#undo");
  assert.equal(texts("#mistakes button").length, 2);
});

test("the best moves are withheld while a mistake is tried again", async () => {
  server.always(SUGGEST, ADVICE);
  await tryAgain();
  await click("#suggest");
  await wait(500);
  assert.deepEqual([texts(".suggestion"), points(".suggestion")], [["?"], "ia"]);
  assert.deepEqual([text("#prospects"), depthsAsked()], ["Hidden while you try again.", []]);

  await press("Show the answer");
  await wait(500);
  assert.equal(text("#prompt h2"), "Better was 4·4, closing a realm");
  assert.deepEqual([texts(".expected"), points(".suggestion")], [["1", "2"], "ia"]);
  await press("Play the line");
  assert.equal(dots(), "dd ee");
});

test("each try is graded, and a good one leads on to the next mistake", async () => {
  server.next("/try/", grade("played"), refusal("Too many tries."), grade("good"));
  await tryAgain();
  await pick("ia");
  assert.deepEqual(prompt(), ["That is the move of the game.", "Try again", "Show the answer"]);
  await press("Try again");
  await pick("aa");
  assert.match(text("#prompt"), /could not be judged.*Too many tries\./);
  await press("Try again");
  await pick("bb");
  assert.deepEqual(texts("#prompt tbody tr"), [
    "Your move+160%",
    "In the game−130%",
    "The computer's+380%",
  ]);
  assert.deepEqual(
    server.bodies("/try/").map(({ move, choice }) => `${move} ${choice.move}`),
    ["1 ia", "1 aa", "1 bb"],
  );

  await press("Next mistake");
  await press("Show the answer");
  assert.deepEqual(prompt(), ["It was better to play on", "Done"]);
  await press("Done");
  assert.deepEqual([dots(), isShown("#prompt")], ["gg ia", false]);
});

test("STOP can be tried where the rules have it", async () => {
  server.next("/try/", grade("best"));
  await tryAgain({ variant: "no-territory" });
  await press("STOP");
  assert.deepEqual(server.bodies("/try/"), [{ move: 1, stop: true }]);
  assert.equal(text("#prompt h2"), "That is the computer's move!");
});
