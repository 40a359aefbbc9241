import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { CHAT, dispatch, enter, loadPage, TOKENS } from "./support/page.js";

const GAME = "/games/next/";
const state = (markup, version = 1) =>
  `<div data-live="state" data-version="${version}" data-refresh="5">${markup}</div>`;
const own = (markup) => `<div data-live="own">${markup}</div>`;

function openTournament(parts = state(""), before = undefined) {
  const tournament = `<div id="tournament" data-address="/tournaments/a/">`;
  const markup = `${CHAT}<p id="connection" hidden></p>${tournament}${parts}</div>`;
  return loadPage("tournament/main.js", markup, { path: "/tournaments/a/?round=2", before });
}

const announce = (page, version) => page.socket.deliver({ type: "version", version: `${version}` });

async function refresh(page, markup) {
  announce(page, 2);
  await page.wait(5000);
  await page.requests.pop().reply(markup);
}

test("a page fetches its parts only until it shows the version that it has heard of", async () => {
  const page = await openTournament(state("Round 1"));
  announce(page, 1);
  await page.wait(5000);
  assert.equal(page.requests.length, 0);
  announce(page, 2);
  await page.wait(5000);
  assert.equal(page.requests[0].url, "/tournaments/a/?round=2&live=");
  await page.requests.pop().lose();
  await page.wait(5000);
  await page.requests.pop().reply(state("Finished", 2));
  assert.equal(find("#tournament").textContent, "Finished");
  await page.wait(60_000);
  assert.equal(page.requests.length, 0);
});

test("a page keeps fetching while it shows boards, at its own pace", async () => {
  const boards = state("<ul data-follows-games></ul>");
  const page = await openTournament(boards);
  announce(page, 1);
  await page.wait(5000);
  await page.requests.pop().reply(boards);
  announce(page, 1);
  await page.wait(4999);
  assert.equal(page.requests.length, 0);
  await page.wait(1);
  assert.equal(page.requests.length, 1);
});

test("a hidden page fetches nothing until it is shown", async () => {
  const page = await openTournament();
  page.setHidden(true);
  announce(page, 2);
  await page.wait(5000);
  assert.equal(page.requests.length, 0);
  page.setHidden(false);
  await page.wait(5000);
  assert.equal(page.requests.length, 1);
});

test("a part that differs only in its tokens is left in place", async () => {
  const page = await openTournament(state(`${TOKENS}<button>Join</button>`));
  const button = find("#tournament button");
  await refresh(page, state(`${TOKENS.replace('"token"', '"other"')}<button>Join</button>`));
  assert.ok(button.isConnected);
});

test("a redrawn part keeps its scroll and focus, and holds a new button", async () => {
  const page = await openTournament(state(`<div data-scrolls><a href="/b">B</a></div>`));
  find("[data-scrolls]").scrollLeft = 30;
  find("#tournament a").focus();
  const links = `<a href="/a">A</a><a href="/b">B</a>`;
  await refresh(page, state(`<div data-scrolls>${links}</div><button>Withdraw</button>`));
  assert.equal(find("[data-scrolls]").scrollLeft, 30);
  assert.equal(document.activeElement.textContent, "B");
  assert.ok(find("#tournament button").hasAttribute("data-settling"));
});

test("a refused nick and its reason last for as long as the form is offered", async () => {
  const page = await openTournament(
    state("Players: 0") + own(`<input value="Ala">That nick is taken`),
  );
  await refresh(page, state("Players: 1") + own("<input>"));
  assert.equal(find("#tournament").textContent, "Players: 1That nick is taken");
  await refresh(page, state("Players: 1") + own("Entries are closed"));
  assert.equal(find("[data-live=own]").textContent, "Entries are closed");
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
