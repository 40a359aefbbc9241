import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { CHAT, dispatch, enter, loadPage, TOKENS } from "./support/page.js";

const FRAME = `${TOKENS}<div id="notices"></div><p id="lobby-offline" hidden></p>`;
const LOBBY = `${FRAME}${CHAT}<script id="own-games" type="application/json">["/games/old/"]</script>
  <div id="lobby" data-me="7"><div data-section="players"></div><div data-section="games"></div></div>`;
const SETTINGS = `<div class="presets"><button value="small"></button><button value="large"></button></div>`;
const WAITING = `${FRAME}<p class="wait-status" data-setting="small"></p>
  <div id="lobby"><div data-section="settings">${SETTINGS}</div></div>`;

const update = (page, fields) => page.socket.deliver({ type: "lobby", ...fields });
const openLobby = () => loadPage("pages/lobby.js", LOBBY);
const openWaiting = () => loadPage("pages/waiting.js", WAITING, { path: "/pairing/" });

test("an update replaces only the sections that it names, and marks the player's rows", async () => {
  const page = await openLobby();
  update(page, { players: `<p data-user="7">Ala</p><p data-user="8">Olek</p>`, games: "none" });
  update(page, { games: "one" });
  assert.equal(find("#lobby").textContent, "AlaOlekone");
  assert.deepEqual(
    findAll(".own").map((row) => row.textContent),
    ["Ala"],
  );
});

for (const [tag, attribute] of [
  ["a", "href"],
  ["button", "value"],
  ["button", "formaction"],
]) {
  test(`a redrawn list keeps its scroll, and the focus on the same ${attribute}`, async () => {
    const page = await openLobby();
    const row = (name) => `<li><${tag} ${attribute}="${name}">${name}</${tag}></li>`;
    update(page, { players: `<ul>${row("b")}</ul>` });
    find(`li ${tag}`).focus();
    find("ul").scrollTop = 40;
    update(page, { players: `<ul>${row("a")}${row("b")}</ul>` });
    assert.equal(document.activeElement.closest("li")?.textContent, "b");
    assert.equal(find("ul").scrollTop, 40);
  });
}

test("a button that an update brings is held for a moment", async () => {
  const page = await openLobby();
  update(page, { games: `<ul class="rows"><li><button>Accept</button></li></ul>` });
  assert.ok(find(".rows button").hasAttribute("data-settling"));
});

test("a live board follows its game, and outlasts a redraw of its section", async () => {
  const page = await loadPage("pages/watch.js", LOBBY);
  const slots = (...games) => games.map((game) => `<p data-board="${game}"></p>`).join("");
  const boards = () => findAll("[data-board]").map((slot) => slot.textContent);
  update(page, { games: slots("a"), "board:a": "first" });
  update(page, { "board:a": "second" });
  update(page, { games: slots("b", "a") });
  assert.deepEqual(boards(), ["", "second"]);
});

test("the lobby goes to a game that has just begun, and not to one that it knew", async () => {
  const page = await openLobby();
  update(page, { own_games: ["/games/old/"] });
  assert.deepEqual(page.visited, []);
  update(page, { own_games: ["/games/old/", "/games/new/"] });
  assert.deepEqual(page.visited, ["/games/new/"]);
});

test("a hidden lobby does not take the seat in a paired game", async () => {
  const page = await openLobby();
  page.setHidden(true);
  update(page, { own_games: ["/games/new/"], paired: "/games/new/" });
  assert.deepEqual(page.visited, []);
});

test("an update does not cancel a form that is on its way, until Back returns to the page", async () => {
  const page = await openLobby();
  dispatch(document.body, "submit");
  update(page, { own_games: ["/games/new/"] });
  assert.deepEqual(page.visited, []);
  dispatch(window, "pageshow");
  update(page, { own_games: ["/games/new/"] });
  assert.deepEqual(page.visited, ["/games/new/"]);
});

test("the lobby says so while the server does not answer", async () => {
  const page = await openLobby();
  await page.wait(2000);
  assert.equal(find("#lobby-offline").hidden, false);
  update(page, {});
  assert.equal(find("#lobby-offline").hidden, true);
});

for (const [script, path] of [
  ["lobby", "/ws/lobby/"],
  ["replay-chat", "/ws/chat/"],
]) {
  test(`${script}.js sends and shows chat`, async () => {
    const page = await loadPage(`pages/${script}.js`, LOBBY);
    enter(find("#chat input"), "Hej");
    dispatch(find("#chat form"), "submit");
    page.socket.deliver({ type: "chat", lines: [{ id: 1, nick: "Ala", text: "Cześć", at: 0 }] });
    assert.equal(new URL(page.socket.url).pathname, path);
    assert.deepEqual(
      page.socket.read().map(({ text }) => text),
      ["Hej"],
    );
    assert.equal(find("#chat bdi").textContent, "Cześć");
  });
}

test("a waiting page tells the server its setting", async () => {
  const page = await openWaiting();
  update(page, { settings: SETTINGS, setting: "small" });
  assert.equal(new URL(page.socket.url).search, "?page=%2Fpairing%2F&setting=small");
  assert.deepEqual(page.visited, []);
});

for (const [name, change, visited] of [
  ["loads again for the setting that another tab chose", { setting: "large" }, ["/pairing/"]],
  ["goes to the lobby when another tab stops the wait", { setting: null }, ["/"]],
  ["stays when the wait has ended in a game", { setting: null, paired: "/games/a/" }, []],
]) {
  test(`a waiting page ${name}`, async () => {
    const page = await openWaiting();
    update(page, change);
    assert.deepEqual(page.visited, visited);
  });
}

test("a wait is shown as paused while the line is down", async () => {
  const page = await openWaiting();
  await page.wait(2000);
  assert.ok(find(".wait-status").matches(".offline"));
  update(page, {});
  assert.ok(!find(".wait-status").matches(".offline"));
});

const REPLAY = `<div><p data-replay="baa rbb bab,baaabbaaa,rbb"><svg>
  <path class="dots blue" d="end"/><path class="realms blue"/>
  <path class="dots red"/><path class="realms red"/></svg></p><button class="pause"></button></div>`;
const drawn = () => findAll("path").map((path) => path.getAttribute("d") ?? "");

async function openReplay(options) {
  const page = await loadPage("pages/watch.js", LOBBY, options);
  update(page, { games: REPLAY });
  return page;
}

test("a replay shows the end, then each frame, and begins again", async () => {
  const page = await openReplay();
  assert.deepEqual(drawn(), ["end", "", "", ""]);
  for (const [ms, paths] of [
    [1500, ["M0,0h0", "", "", ""]],
    [700, ["M0,0h0", "", "M1,1h0", ""]],
    [700, ["M0,0h0M0,1h0", "M0,0 0,1 1,0 0,0z", "", ""]],
    [3999, ["M0,0h0M0,1h0", "M0,0 0,1 1,0 0,0z", "", ""]],
    [1, ["M0,0h0", "", "", ""]],
  ]) {
    await page.wait(ms);
    assert.deepEqual(drawn(), paths);
  }
});

test("a paused replay keeps its frame, even when its section is drawn anew", async () => {
  const page = await openReplay();
  await page.wait(1500);
  update(page, { players: "Ala" });
  find(".pause").click();
  update(page, { games: REPLAY });
  await page.wait(5000);
  assert.deepEqual(drawn(), ["M0,0h0", "", "", ""]);
  assert.equal(find(".pause").getAttribute("aria-pressed"), "true");
  find(".pause").click();
  await page.wait(1);
  assert.deepEqual(drawn(), ["M0,0h0", "", "M1,1h0", ""]);
});

test("a replay does not start by itself if motion is reduced", async () => {
  const before = () => mock.method(globalThis, "matchMedia", () => ({ matches: true }));
  const page = await openReplay({ before });
  await page.wait(5000);
  assert.deepEqual(drawn(), ["end", "", "", ""]);
});

test("a replay stops when a game in play takes its place", async () => {
  const page = await openReplay();
  const dots = find(".dots.blue");
  update(page, { games: "Playing now" });
  await page.wait(5000);
  assert.equal(dots.getAttribute("d"), "end");
});
