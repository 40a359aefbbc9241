import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { dispatch, loadPage, stub, TOKENS } from "./support/page.js";
import { audio } from "./support/web-audio.js";

const GAME = "/games/a/";
const INVITATION = { kind: "invitation", url: "/invitations/a/", text: "Ala invites you." };
const TURN = { kind: "turn", url: GAME, text: "It is your turn." };
const DECLINED = { kind: "declined", url: "/invitations/b/", text: "Olek declined." };
const FRAME = `<div id="notices"></div>
  <form id="place" method="post" action="/pairing/stop/">${TOKENS}<div></div></form>`;
const bell = (here) => `<span id="unread-count" data-here="${here}"></span>`;

const update = (page, fields) => page.socket.deliver({ type: "lobby", ...fields });
const banners = () => findAll("#notices a").map((link) => link.textContent);

function open(content = "", path = "/rules/") {
  audio.heard.length = 0;
  const preferences = { volume: 50, sound: "soft" };
  return loadPage("pages/notices.js", FRAME + content, { path, preferences });
}

/** Returns the texts of the system's notifications, in a tab that lacks the focus. */
function allowNotifications() {
  const shown = [];
  class Notification extends EventTarget {
    static permission = "granted";
    constructor(text) {
      super();
      shown.push(text);
    }
  }
  stub(globalThis, "Notification", Notification);
  mock.method(document, "hasFocus", () => false);
  return shown;
}

test("a notice is a link and marks the title, until the server drops it", async () => {
  const page = await open();
  update(page, { notices: [INVITATION] });
  assert.equal(find("#notices a").getAttribute("href"), INVITATION.url);
  assert.equal(document.title, "● Ala invites you. · Title");
  update(page, { notices: [] });
  assert.deepEqual([banners(), document.title], [[], "Title"]);
});

test("only new notices alert, and of those a turn makes no sound", async () => {
  const page = await open();
  const shown = allowNotifications();
  update(page, { notices: [DECLINED] });
  update(page, { notices: [DECLINED, TURN] });
  assert.deepEqual([shown, audio.heard], [[TURN.text], []]);
  update(page, { notices: [TURN, INVITATION] });
  assert.deepEqual(
    [shown, audio.heard],
    [
      [TURN.text, INVITATION.text],
      [784, 587],
    ],
  );
});

test("a closed notice stays closed on the next page, until it comes anew", async () => {
  update(await open(), { notices: [TURN, INVITATION] });
  find(".close").click();
  assert.deepEqual(banners(), [INVITATION.text]);
  const next = await open();
  update(next, { notices: [TURN, INVITATION] });
  assert.deepEqual(banners(), [INVITATION.text]);
  update(next, { notices: [] });
  update(next, { notices: [TURN] });
  assert.deepEqual(banners(), [TURN.text]);
});

test("a declined invitation is told on one page only", async () => {
  const first = await open();
  update(first, { notices: [DECLINED] });
  update(first, { notices: [DECLINED, TURN] });
  assert.deepEqual(banners(), [DECLINED.text, TURN.text]);
  update(await open(), { notices: [DECLINED, TURN] });
  assert.deepEqual(banners(), [TURN.text]);
});

test("an invitation's page loads again once it is answered", async () => {
  const page = await open(`<p data-awaits="${INVITATION.url}"></p>`);
  update(page, { awaited: [INVITATION.url] });
  update(page, { unread: 0 });
  assert.deepEqual(page.visited, []);
  update(page, { awaited: [] });
  assert.deepEqual(page.visited, [INVITATION.url]);
});

test("a page that waits, and the queue's bar, show that the line is down", async () => {
  const page = await open(`<p class="wait-status"></p>`);
  await page.wait(2000);
  assert.equal(findAll(".offline").length, 2);
  update(page, { place: "<b>Looking for an opponent</b>" });
  assert.equal(findAll(".offline").length, 0);
  assert.equal(find("#place b").textContent, "Looking for an opponent");
});

test("a paired player is taken to the table once, and is then free to leave it", async () => {
  const first = await open();
  update(first, { paired: GAME });
  assert.deepEqual(first.visited, [GAME]);
  const later = await open();
  update(later, { paired: GAME });
  dispatch(document, "click");
  assert.deepEqual([later.visited, document.title], [[], "Title"]);
});

test("a table that the player has found alone calls them from no other page", async () => {
  update(await open("", GAME), { paired: GAME });
  const later = await open();
  update(later, { paired: GAME });
  assert.deepEqual(later.visited, []);
});

test("a hidden tab calls the player, and takes the seat only when shown", async () => {
  const page = await open();
  const shown = allowNotifications();
  page.setHidden(true);
  update(page, { paired: GAME });
  dispatch(document, "pointermove");
  assert.deepEqual([page.visited, shown, audio.heard], [[], ["Your game has begun."], [784, 587]]);
  assert.equal(document.title, "● Your game has begun. · Title");
  page.setHidden(false);
  assert.deepEqual(page.visited, [GAME]);
});

test("a tab that was left alone for five minutes waits for a sign of life", async () => {
  const page = await open();
  mock.timers.setTime(5 * 60_000);
  update(page, { paired: GAME });
  assert.deepEqual(page.visited, []);
  dispatch(document, "keydown");
  assert.deepEqual(page.visited, [GAME]);
});

test("a tournament's table stays for three seconds, whatever the player does", async () => {
  const page = await open(`<div id="tournament-at-table"></div>`);
  update(page, { paired: GAME });
  await page.wait(2999);
  dispatch(document, "pointermove");
  assert.deepEqual(page.visited, []);
  await page.wait(1);
  assert.deepEqual(page.visited, [GAME]);
});

test("a pairing does not cancel a form that is on its way", async () => {
  const page = await open();
  dispatch(document.body, "submit");
  update(page, { paired: GAME });
  assert.deepEqual(page.visited, []);
});

test("Stop waiting keeps the page, and shows when its request is lost", async () => {
  const page = await open();
  assert.equal(dispatch(find("#place"), "submit"), false);
  const [request] = page.requests;
  assert.equal(new URL(request.url).pathname, "/pairing/stop/");
  assert.deepEqual([...request.body.keys()], ["csrfmiddlewaretoken"]);
  await request.lose();
  assert.ok(find("#place").matches(".offline"));
});

const READ = [{ type: "page-read", id: "page-read" }];

test("a page reads its own notifications through its socket, until the count has fallen", async () => {
  const page = await open(bell(2), GAME);
  update(page, { unread_here: 2 });
  assert.deepEqual(page.socket.read(), READ);
  await page.wait(2000);
  assert.deepEqual(page.socket.read(), READ);
  update(page, { unread_here: 0 });
  await page.wait(2000);
  dispatch(window, "pagehide");
  assert.deepEqual([page.socket.read(), page.requests], [[], []]);
});

test("a page that is left before its socket has answered reads them with a post", async () => {
  const page = await open(bell(2), GAME);
  dispatch(window, "pagehide");
  const [request] = page.requests;
  assert.deepEqual([request.url, JSON.parse(request.body)], ["/inbox/read/", { url: GAME }]);
});

test("a notification is read only while its page is looked at", async () => {
  const page = await open(bell(0), GAME);
  page.setHidden(true);
  update(page, { unread_here: 1 });
  dispatch(window, "pagehide");
  assert.deepEqual([page.socket.read(), page.requests], [[], []]);
  page.setHidden(false);
  assert.deepEqual(page.socket.read(), READ);
});

test("a table in a crowd opens the lobby's socket only when the server said", async () => {
  const page = await open(`<div data-crowd-ms="3000"></div>`, GAME);
  await page.wait(2999);
  assert.equal(page.sockets.length, 0);
  await page.wait(1);
  assert.equal(page.sockets.length, 1);
});

test("the bell and the inbox follow the unread count", async () => {
  const page = await open(`${bell(0)}<ul id="inbox" data-unread="0">old</ul>`, "/inbox/");
  const shown = () => [find("#unread-count").textContent, find("#inbox").textContent];
  update(page, { unread: 0 });
  assert.equal(page.requests.length, 0);
  update(page, { unread: 1 });
  await page.requests.pop().reply(`<ul id="inbox" data-unread="1">new</ul>`);
  assert.deepEqual(shown(), ["1", "new"]);
  update(page, { unread: 0 });
  await page.requests.pop().lose();
  assert.deepEqual(shown(), ["", "new"]);
});

const nick = (name) => `<a href="/players/${name}/" data-player="${name}">${name}</a>`;
const online = () => findAll(".online").map((each) => each.textContent);
const nicksAsked = (socket) =>
  socket.sent.filter(({ type }) => type === "nicks").map(({ nicks }) => nicks);

test("each nick shows whether its player is online, also one that comes later", async () => {
  const page = await open(nick("Ola") + nick("Ala") + nick("Ola"));
  page.socket.deliver({ type: "online", nicks: ["Ola"] });
  assert.deepEqual(online(), ["Ola", "Ola"]);
  document.body.insertAdjacentHTML("beforeend", `<p>${nick("Ola")}${nick("Ela")}</p>`);
  await page.wait(0);
  assert.deepEqual(online(), ["Ola", "Ola", "Ola"]);
  await page.wait(200);
  assert.deepEqual(nicksAsked(page.socket), [
    ["Ala", "Ola"],
    ["Ala", "Ela", "Ola"],
  ]);
  page.socket.deliver({ type: "online", nicks: ["Ela"] });
  assert.deepEqual(online(), ["Ela"]);
});

test("the count of unread messages is shown, and a list that has another is fetched", async () => {
  const page = await open(`<b id="unread-messages"></b><p id="conversations" data-unread="0"></p>`);
  update(page, { unread_messages: 0 });
  assert.equal(page.requests.length, 0);
  update(page, { unread_messages: 2 });
  await page.requests[0].reply(`<p id="conversations" data-unread="2">Ala</p>`);
  assert.deepEqual(
    [find("#unread-messages").textContent, find("#conversations").textContent],
    ["2", "Ala"],
  );
});
