// What the table says of clocks, absences, the connection and the end.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { SETTLE_MS } from "../../static/js/lib/stray-presses.js";
import { settle } from "./support/fake-time.js";
import {
  DIAMOND,
  drawn,
  isOffered,
  moveCommand,
  NOW,
  OPENING,
  openTable,
  text,
  texts,
} from "./support/table.js";

const NO_CLOCK = {
  time_control: null,
  start: { clock: { blue: null, red: null, running: null, starts_at: 0 } },
};

function clocks(blue, red) {
  return { start: { clock: { blue, red, running: null, starts_at: NOW } } };
}

function leaveRed(table, agoMs) {
  table.presence({ red: false, away_since: { blue: null, red: table.now - agoMs } });
}

function fallSilent(table) {
  table.isSilent = true;
  table.wait(7000);
}

test("only the mover's clock runs, by the server's time, and never below zero", async () => {
  const table = await openTable("aa bb", clocks(11_000, 90_000));
  assert.deepEqual(texts(".clock"), ["0:11", "1:30"]);
  table.wait(1500);
  assert.deepEqual([texts(".clock"), texts(".clock.low")], [["0:09.5", "1:30"], ["0:09.5"]]);
  table.wait(10_000);
  assert.deepEqual(texts(".clock"), ["0:00.0", "1:30"]);
});

test("a clock that has yet to start shows its delay", async () => {
  const table = await openTable("aa");
  table.move("bb", {
    clock: { blue: 60_000, red: 60_000, running: "blue", starts_at: NOW + 5000 },
  });
  table.wait(2000);
  assert.deepEqual([texts(".delay"), text(".clock")], [["+3", ""], "1:00"]);
});

test("without the server no clock falls, and the page says what waits", async () => {
  const table = await openTable(OPENING);
  fallSilent(table);
  assert.match(text("#status"), /If the server is down, it is given back/);
  assert.equal(text("#connection"), "No connection. Trying again…");
  const shown = texts(".clock");
  table.pick("aa");
  table.wait(2000);
  assert.deepEqual([texts(".clock"), drawn(".pending")], [shown, ["aa"]]);
  assert.equal(text("#status h2"), "Sending your move…");
  assert.match(text("#connection"), /Waiting to be sent: your move\.$/);
});

test("without the server only a move is taken, and a silent line catches up", async () => {
  const table = await openTable(OPENING);
  table.press("Resign");
  fallSilent(table);
  table.press("Yes, resign");
  table.press("More");
  table.press("Give 15 s");
  assert.equal(text("#refusal"), "That cannot be done without a connection.");
  table.pick("cd");
  assert.deepEqual(table.commands(), [moveCommand(6, "cd")]);

  table.capture();
  assert.deepEqual([text("#connection"), text("#refusal"), drawn(".dead")], ["", "", ["cc"]]);
  assert.equal(text("#status h2"), "Red to move");
});

test("a new socket asks for what was missed, and gets the move that was not answered", async () => {
  const table = await openTable("aa");
  table.move("bb");
  table.pick("cc");
  const lost = table.socket.read();
  table.socket.drop();
  table.wait(500);
  table.accept();
  assert.equal(table.socket.url, "ws://127.0.0.1/ws/games/game/?after=2");
  assert.deepEqual(table.socket.read(), lost);

  const reloaded = await openTable("aa bb");
  assert.deepEqual([reloaded.socket.read(), drawn(".pending")], [lost, ["cc"]]);
});

test("an event that comes twice is applied once", async () => {
  const table = await openTable("aa bb");
  table.socket.deliver({ type: "event", ...table.events[0] });
  assert.deepEqual([drawn(".dot"), text("#status h2")], [["aa", "bb"], "Your turn"]);
});

test("what another tab of the player does replaces a pending dot and an offer", async () => {
  const table = await openTable("aa bb");
  table.offer("red", "draw");
  table.event("decline", { colour: "blue", offer: null });
  assert.equal(text("#prompt"), "");
  table.pick("cc");
  table.move("dd");
  assert.deepEqual(drawn(".dot.blue"), ["aa", "dd"]);
});

test("the page reloads when the seat, some events or the computer have gone", async () => {
  const table = await openTable("aa bb");
  const { mock: reloads } = mock.method(location, "reload", () => {});
  const same = { type: "table", ...table.json, seq: 2 };
  const changes = [{}, { you: null }, { seq: 1 }, { computer_missing: true }];
  for (const [count, change] of changes.entries()) {
    table.socket.deliver({ ...same, ...change });
    assert.equal(reloads.callCount(), count);
  }
});

test("the win can be claimed two minutes after the opponent left", async () => {
  const table = await openTable("aa bb");
  leaveRed(table, 4000);
  assert.deepEqual([find("#seat-red .away").hidden, text("#countdown")], [false, ""]);
  leaveRed(table, 118_000);
  assert.equal(text("#countdown"), "Your opponent has left. You can claim the win in 0:02.");
  assert.equal(isOffered("Claim the win"), false);
  table.wait(2000);
  assert.equal(text("#countdown"), "Your opponent has left. You can claim the win.");
  table.press("Claim the win");
  assert.deepEqual(table.commands(), [], "a button that has just come takes no press");
  table.wait(SETTLE_MS);
  table.press("Claim the win");
  assert.deepEqual(table.commands(), [{ type: "claim" }]);
  table.presence();
  assert.deepEqual([find("#seat-red .away").hidden, isOffered("Claim the win")], [true, false]);
});

test("no win is promised before both have moved, or without a clock", async () => {
  const table = await openTable();
  assert.equal(text("#countdown"), "Without a first move, the game is aborted in 2:00.");
  table.move("cc");
  leaveRed(table, 3_600_000);
  assert.match(text("#countdown"), /^Without a reply, the game is aborted in/);
  assert.equal(isOffered("Claim the win"), false);

  leaveRed(await openTable("aa bb", NO_CLOCK), 3_600_000);
  assert.deepEqual([text("#countdown"), isOffered("Claim the win")], ["", false]);
});

test("not coming aborts a paired game, and forfeits a tournament's", async () => {
  leaveRed(await openTable("", { data: { timeToComeMs: 30_000 } }), 10_000);
  assert.equal(text("#countdown"), "If your opponent does not come, the game is aborted in 0:20.");
  await openTable("", { event: "cup" });
  assert.equal(text("#countdown"), "Without a move, the game will be forfeited in 2:00.");
});

test("a restart gives back time only where there is a clock", async () => {
  (await openTable(OPENING)).event("downtime");
  assert.equal(text("#status p"), "The server was down. The time was given back.");
  (await openTable(OPENING, NO_CLOCK)).event("downtime");
  assert.equal(text("#status p"), "The server was down. The game goes on.");
});

test("a vacation is shown until it ends", async () => {
  const table = await openTable("aa", { time_control: { days: 3 } });
  table.event("vacation", { colour: "red", until: Date.UTC(2027, 1, 3, 12, 30) });
  assert.match(text("#status p"), /^Red is on vacation until 3 February.*12:30\.$/);
  table.event("vacation", { colour: "red", until: null });
  assert.doesNotMatch(text("#status"), /vacation/);
});

test("after STOP, each side is told of the four minutes", async () => {
  (await openTable(OPENING, { variant: "no-territory" })).stop("red");
  assert.match(text("#status p"), /^Your opponent pressed STOP. You have four minutes/);
  (await openTable(OPENING, { variant: "no-territory" })).stop("blue");
  assert.equal(text("#status p"), "Blue pressed STOP. The other player has four minutes.");
});

test("the tip on capturing stops once the player has captured", async () => {
  const table = await openTable(OPENING);
  assert.match(text("#status"), /To capture/);
  table.capture();
  assert.equal(text("#status"), "Red to move");
});

test("the seats and the title follow a new nick, and the spectators are listed", async () => {
  const table = await openTable("aa");
  const nicks = { blue: "Alicja", red: null };
  table.presence({ nicks, watching: 3, watchers: ["Ewa", "Robot"], bots: ["Robot"] });
  assert.equal(document.title, "Alicja – Olek · Kropki");
  assert.equal(find("#seat-blue .side").getAttribute("href"), "/players/Alicja/");
  assert.equal(text("#watching"), "Watching: Ewa [BOT] Robot +1");
  table.presence({ watching: 2 });
  assert.equal(text("#watching"), "Watching: 2");
});

test("the end says who won, why and for what rating, and drops what was unsent", async () => {
  const table = await openTable(OPENING);
  table.pick("aa");
  const ratings = { blue: { before: 1510, after: 1522 } };
  table.end("resignation", "blue", { ratings, score: { blue: 2, red: 1 } });
  assert.deepEqual(texts("#status > h2, #status > p"), [
    "You won!",
    "Blue wins",
    "Resignation",
    "Your rating is now 1522 (+12).",
  ]);
  assert.deepEqual(texts("#status tbody td"), ["2", "1"]);
  assert.deepEqual([text("#seat-blue .before"), text("#seat-blue .change")], ["1510?", "+12"]);
  const hidden = ["#actions", "#post-game", "#rematch", ".next-level"].filter(
    (s) => find(s).hidden,
  );
  assert.deepEqual([hidden, drawn(".pending"), sessionStorage.length], [["#actions"], [], 0]);
});

test("a ban is named as the cause, and leaves no rematch", async () => {
  const table = await openTable("aa");
  table.end("resignation", "blue", { cause: { colour: "red", reason: "banned" }, unplayed: true });
  assert.match(text("#status"), /Red was bannedIt does not count as played/);
  assert.ok(find("#rematch").hidden);
});

test("an aborted game has no verdict and no score, and a lost one says so", async () => {
  (await openTable()).end("aborted", null, { unplayed: true });
  assert.equal(text("#status"), "Aborted");
  (await openTable(OPENING)).end("time", "red");
  assert.match(text("#status"), /^You lostRed winsTime ran out/);
});

test("after a count, the seats show the score that decided it", async () => {
  const table = await openTable(OPENING);
  const [none, totals] = [0, 1].map((dots) => ({ blue: dots, red: dots }));
  const count = { pools: [DIAMOND], score: none, pool_points: none, totals, lead: 0 };
  table.end("count", null, { count });
  assert.deepEqual([texts(".captured"), drawn(".ring").length], [["1", "1"], 1]);
  table.press("Previous move");
  assert.deepEqual([texts(".captured"), drawn(".ring").length], [["0", "0"], 0]);
});

test("the newest banner is on top, and Close shows the one before", async () => {
  const table = await openTable(OPENING, { variant: "old-standard" });
  const line = { id: 1, nick: "Olek", text: "Good luck", at: NOW };
  table.socket.deliver({ type: "chat", lines: [line], gone: [] });
  await settle();
  table.pick("cc");
  for (const newest of ["That point already has a dot.", "Olek Good luck"]) {
    await settle();
    assert.deepEqual(texts(".newest"), [newest]);
    table.press("Close");
  }
  assert.deepEqual([text("#refusal"), text("#unread")], ["", ""]);
});

test("banners leave with the masthead, and come back below the seats", async () => {
  await openTable();
  find(".seats").getBoundingClientRect = () => ({ bottom: 70 });
  for (const [top, bannerTop] of [
    [-5, "-5px"],
    [-40, "70px"],
  ]) {
    find(".masthead").getBoundingClientRect = () => ({ top, height: 40 });
    dispatchEvent(new Event("scroll"));
    assert.equal(document.body.style.getPropertyValue("--banner-top"), bannerTop);
  }
});

test("a finished table says when a player has begun to go over the game", async () => {
  const table = await openTable("aa bb");
  table.end("resignation", "blue");
  const isSaid = () => !find("#gone-over").closest("[hidden]");
  table.presence();
  assert.equal(isSaid(), false);
  table.presence({ is_gone_over: true });
  assert.equal(isSaid(), true);
});
