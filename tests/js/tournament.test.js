import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { CHAT, dispatch, enter, loadPage, TOKENS } from "./support/page.js";

const GAME = "/games/next/";
const section = (name, markup = "") => `<div data-section="${name}">${markup}</div>`;

function openTournament(parts = section("state"), before = undefined) {
  const tournament = `<div id="tournament" data-socket="/ws/tournaments/a/?round=2" data-me="7">`;
  const markup = `${CHAT}<p id="connection" hidden></p>${tournament}${parts}</div>`;
  return loadPage("tournament/main.js", markup, { path: "/tournaments/a/?round=2", before });
}

const deliver = (page, parts) => page.socket.deliver({ type: "parts", parts });

test("a page shows the parts and boards that its socket brings, and fetches nothing", async () => {
  const page = await openTournament(section("state", "Round 1") + section("games"));
  assert.equal(page.socket.url, "ws://127.0.0.1/ws/tournaments/a/?round=2");
  deliver(page, { games: `<i data-board="g"></i>`, "board:g": "0:0" });
  deliver(page, { "board:g": "1:0" });
  assert.equal(find("#tournament").textContent, "Round 11:0");
  deliver(page, { state: "Round 2", games: `<b data-user="7"><i data-board="g"></i></b>` });
  assert.equal(find("#tournament").textContent, "Round 21:0");
  assert.equal(find(".own").textContent, "1:0");
  await page.wait(60_000);
  assert.equal(page.requests.length, 0);
});

test("a page says when it is hidden or shown, and tells a new socket that it is hidden", async () => {
  const page = await openTournament();
  const told = () => page.socket.read().map((message) => message.is_hidden);
  for (const isHidden of [true, false, true]) page.setHidden(isHidden);
  assert.deepEqual(told(), [true, false, true]);
  page.socket.onclose({ code: 1006 });
  await page.wait(1000);
  page.socket.accept();
  assert.deepEqual(told(), [true]);
});

test("a part that differs only in its tokens is left in place", async () => {
  const page = await openTournament(section("own", `${TOKENS}<button>Join</button>`));
  const button = find("#tournament button");
  deliver(page, { own: `${TOKENS.replace('"token"', '"blank"')}<button>Join</button>` });
  assert.ok(button.isConnected);
});

test("a redrawn part keeps its scroll and focus, and holds a new button", async () => {
  const page = await openTournament(section("own", `<div data-scrolls><a href="/b">B</a></div>`));
  find("[data-scrolls]").scrollLeft = 30;
  find("#tournament a").focus();
  const links = `<a href="/a">A</a><a href="/b">B</a>`;
  deliver(page, { own: `<div data-scrolls>${links}</div><button>Withdraw</button>` });
  assert.equal(find("[data-scrolls]").scrollLeft, 30);
  assert.equal(document.activeElement.textContent, "B");
  assert.ok(find("#tournament button").hasAttribute("data-settling"));
});

test("a typed nick and its refusal last for as long as the form is offered", async () => {
  const field = (error) => `<div class="field"><input id="nick">${error}</div>`;
  const page = await openTournament(section("own", field("That nick is taken")));
  enter(find("#nick"), "Ala");
  deliver(page, { own: `<input type="hidden" name="form_id" value="">${field("")}. Join` });
  assert.equal(find("#tournament").textContent, "That nick is taken. Join");
  assert.equal(document.activeElement.value, "Ala");
  assert.notEqual(find("#tournament [name=form_id]").value, "");
  deliver(page, { own: "Entries are closed" });
  assert.equal(find("#tournament").textContent, "Entries are closed");
});

test("the page leads to the player's table, but not again after Back", async () => {
  const first = await openTournament();
  first.socket.deliver({ type: "game", url: null });
  first.socket.deliver({ type: "game", url: GAME });
  assert.deepEqual(first.visited, [GAME]);
  const back = await openTournament(undefined, () =>
    mock.method(performance, "getEntriesByType", () => [{ type: "back_forward" }]),
  );
  back.socket.deliver({ type: "game", url: GAME });
  back.socket.deliver({ type: "game", url: "/games/later/" });
  assert.deepEqual(back.visited, ["/games/later/"]);
});

test("a second call to the same table does not start the way again", async () => {
  const page = await openTournament();
  const call = () => page.socket.deliver({ type: "game", url: GAME });
  call();
  call();
  assert.deepEqual(page.visited, [GAME]);
  dispatchEvent(new Event("pageshow"));
  call();
  assert.deepEqual(page.visited, [GAME, GAME]);
});

test("the page sends chat, and says when no answer comes", async () => {
  const page = await openTournament();
  enter(find("#chat input"), "Hej");
  dispatch(find("#chat form"), "submit");
  assert.deepEqual(
    page.socket.read().map(({ text }) => text),
    ["Hej"],
  );
  await page.wait(2000);
  assert.equal(find("#connection").hidden, false);
});

function openTable() {
  const markup = `<script id="page-data" type="application/json">{"table": {"event": "a"}}</script>
    <div id="tournament-at-table"><p data-shown-if="finished" hidden></p>
      <form data-shown-if="active" action="/tournaments/a/pause/" hidden>${TOKENS}</form>
      <form data-shown-if="paused" hidden></form><p class="refusal" hidden></p></div>`;
  return loadPage("tournament/at-table.js", markup, { path: "/games/this/" });
}

test("a table shows the player's status in an arena, or else the tournament's end", async () => {
  const page = await openTable();
  assert.equal(page.socket.url, "ws://127.0.0.1/ws/tournaments/a/?quiet");
  for (const [status, shown] of [
    [{ state: "running", arena: null }, []],
    [{ state: "running", arena: "active" }, ["active"]],
    [{ state: "running", arena: "paused" }, ["paused"]],
    [{ state: "finished", arena: null }, ["finished"]],
  ]) {
    page.socket.deliver({ type: "status", ...status });
    assert.deepEqual(
      findAll("[data-shown-if]:not([hidden])").map((part) => part.dataset.shownIf),
      shown,
    );
  }
});

test("a table leads to the next game after three seconds, if there still is one", async () => {
  const page = await openTable();
  for (const urls of [["/games/this/"], [GAME, null]]) {
    for (const url of urls) page.socket.deliver({ type: "game", url });
    await page.wait(3000);
  }
  page.socket.deliver({ type: "game", url: GAME });
  await page.wait(2999);
  assert.deepEqual(page.visited, []);
  await page.wait(1);
  assert.deepEqual(page.visited, [GAME]);
});

test("Pause keeps the player at the table, and says if it did not go through", async () => {
  const page = await openTable();
  assert.equal(dispatch(find("form"), "submit"), false);
  assert.deepEqual([...page.requests[0].body.keys()], ["csrfmiddlewaretoken"]);
  await page.requests.pop().lose();
  assert.equal(find(".refusal").hidden, false);
  dispatch(find("form"), "submit");
  await page.requests.pop().reply("", { type: "opaqueredirect" });
  assert.equal(find(".refusal").hidden, true);
});
