import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPage, stub } from "./support/page.js";

const SCORE = { blue: 0, red: 0 };
const CLOCK = { blue: 60000, red: 60000, running: null, starts_at: 0 };
const seat = (colour) =>
  `<div id="seat-${colour}"><i class="delay"></i><i class="clock"></i><i class="captured"></i></div>`;
const text = (selector) => document.querySelector(selector).textContent;
const dots = () => [...document.querySelectorAll(".dot")].map((dot) => dot.dataset.point).join(" ");

async function watch() {
  // A browser that blocks other sites' cookies also denies their frames any storage.
  const deny = () => assert.fail("An embed used storage.");
  const denied = { getItem: deny, setItem: deny, clear() {} };
  for (const name of ["localStorage", "sessionStorage"]) stub(globalThis, name, denied);
  const steps = [{ parent: -1, score: SCORE, to_move: "blue" }];
  const data = {
    tree: { width: 9, height: 9, set_up: { blue: "", red: "" }, steps },
    shown: 0,
    end: 0,
    game: { socket: "/ws/games/one/embed/", seq: 0, clock: CLOCK, now: 0, result: "" },
  };
  const page = await loadPage(
    "embed/main.js",
    `<main class="embed">${seat("blue")}${seat("red")}<div><svg id="board"></svg></div>
    <div class="notes"><p id="status"></p><p id="variations"></p><p id="comment"></p></div>
    <p id="described"></p><button data-step="back"></button><i class="move-number"></i></main>
    <script type="application/json" id="embed-data">${JSON.stringify(data)}</script>`,
  );
  let seq = 0;
  const send = (event) =>
    page.socket.deliver({ type: "event", seq: ++seq, score: SCORE, clock: CLOCK, ...event });
  const play = (dot) => send({ kind: "move", colour: "blue", turn: "red", dot, realms: [] });
  return { page, send, play };
}

test("an embed follows the moves, but leaves a reader who is looking back", async () => {
  const { play } = await watch();
  for (const dot of ["aa", "bb"]) play(dot);
  assert.deepEqual([dots(), text("#seat-red .clock")], ["aa bb", "1:00"]);
  document.querySelector("[data-step=back]").click();
  play("cc");
  assert.deepEqual([dots(), text(".move-number")], ["aa", "1/3"]);
});

test("a move that is taken back leaves no variation behind", async () => {
  const { play, send } = await watch();
  for (const dot of ["aa", "bb", "cc"]) play(dot);
  send({ kind: "takeback", undone: 2 });
  play("dd");
  assert.equal(dots(), "aa dd");
  document.querySelector("[data-step=back]").click();
  assert.equal(text("#variations"), "");
});

test("it says when it is cut off, resumes after its last event, and ends with the count", async () => {
  const { page, play, send } = await watch();
  play("aa");
  await page.wait(2000);
  await page.wait(5000);
  await page.wait(2000);
  assert.match(text("#status"), /No connection/);
  await page.wait(10000);
  await page.wait(5000);
  assert.match(page.socket.url, /embed\/\?after=1$/);
  page.socket.accept();
  send({ kind: "end", winner: "red", margin: 2.5, count: { totals: { blue: 0, red: 2.5 } } });
  assert.deepEqual([text("#status"), text("#seat-red .captured")], ["Red wins by 2.5 dots", "2.5"]);
});
