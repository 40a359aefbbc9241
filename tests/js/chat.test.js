import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { fire, pointer } from "./support/input.js";
import { CHAT, loadPage } from "./support/page.js";
import { NOW, openTable, text, texts } from "./support/table.js";
import { audio } from "./support/web-audio.js";

function line(id, words, fields = {}) {
  return { id, nick: "Olek", bot: false, colour: "red", text: words, at: NOW, ...fields };
}

function update(table, lines, gone = [], fields = {}) {
  const usual = { key: "game-g", more: false, read: null };
  table.socket.deliver({ type: "chat", ...usual, lines, gone, ...fields });
}

function send(words) {
  find("#chat input").value = words;
  fire(find("#chat form"), Event, "submit");
}

test("a line stays in the box until it is stored, and is sent once", async () => {
  const table = await openTable();
  for (const words of ["  ", "hi", "hi"]) send(words);
  assert.deepEqual(table.commands(), [{ type: "chat", text: "hi" }]);
  find("#chat input").value += " there";
  table.answer("ack");
  assert.equal(find("#chat input").value, " there");
});

test("a line that is too long is cut for the socket, and stays whole in the box", async () => {
  const table = await openTable();
  send("x".repeat(40_000));
  assert.equal(table.commands()[0].text.length, 4000);
  table.answer("refused", { message: "Write at most 500 characters." });
  assert.equal(text("#chat .refusal"), "Write at most 500 characters.");
  assert.deepEqual([find("#chat input").value.length, text("#refusal")], [40_000, ""]);
});

test("a line is text, and only another's can be reported", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  update(await openTable(), [line(1, markup), line(2, "hi", { nick: "Ala" })]);
  assert.deepEqual([texts("#chat bdi"), findAll("#chat img").length], [[markup, "hi"], 0]);
  const links = findAll("#chat .report").map((link) => link.getAttribute("href"));
  assert.deepEqual(links, ["/chat/game-g/1/report/"]);
});

test("a report link shows under a mouse, but for a finger only after its tap", async () => {
  update(await openTable(), [line(1, "one"), line(2, "two")]);
  const [first, second] = findAll("#chat .lines p");
  const shown = () => findAll("#chat .report").map((link) => !link.hidden);
  pointer(first, "pointerenter", [0, 0]);
  pointer(second, "pointerenter", [0, 0], { pointerType: "touch" });
  assert.deepEqual(shown(), [true, false]);
  second.click();
  assert.deepEqual(shown(), [false, true]);
  fire(first, FocusEvent, "focusin");
  assert.deepEqual(shown(), [true, false]);
});

test("late lines take their place, removed ones go, and a new socket replaces all", async () => {
  const table = await openTable();
  update(table, [line(1, "one"), line(3, "three")]);
  update(table, [line(2, "two", { colour: null })], [1]);
  assert.deepEqual(texts("#chat bdi"), ["two", "three"]);
  table.socket.drop();
  table.wait(500);
  table.accept();
  update(table, [line(3, "three"), line(4, "four")]);
  assert.deepEqual(texts("#chat bdi"), ["three", "four"]);
});

test("only another's new line is heard and shown in the banner, until it is removed", async () => {
  const table = await openTable("", { preferences: { sound: "soft" } });
  update(table, [line(1, "old", { at: 0 }), line(2, "mine", { nick: "Ala" })]);
  assert.deepEqual([text("#unread"), audio.heard], ["", []]);
  update(table, [line(3, "rude", { bot: true })]);
  assert.deepEqual([text("#unread"), audio.heard], ["[BOT] Olek rude", [698]]);
  update(table, [], [3]);
  assert.equal(text("#unread"), "");
});

test("the banner leads to the chat, and stays away while that is in view", async () => {
  let onIntersection;
  globalThis.IntersectionObserver = class {
    constructor(listener) {
      onIntersection = listener;
    }
    observe() {}
  };
  const table = await openTable();
  update(table, [line(1, "Good luck")]);
  table.press("Olek Good luck");
  assert.equal(document.activeElement.className, "lines");
  onIntersection([{ intersectionRatio: 1 }]);
  update(table, [line(2, "Thanks")]);
  assert.equal(text("#unread"), "");
});

test("earlier lines are asked for while there are more, and raise no banner", async () => {
  const table = await openTable();
  assert.equal(find("#chat .earlier").hidden, true);
  update(table, [line(5, "five", { nick: "Ala" })], [], { more: true, read: 0 });
  table.press("Earlier messages");
  assert.deepEqual(table.commands(), [{ type: "chat-earlier" }]);
  update(table, [line(3, "three"), line(4, "four")], [], { read: 0 });
  assert.deepEqual(texts("#chat bdi"), ["three", "four", "five"]);
  assert.deepEqual([find("#chat .earlier").hidden, text("#unread")], [true, ""]);
});

test("a line written while the player was away is in the banner, until the chat is seen", async () => {
  let onIntersection;
  globalThis.IntersectionObserver = class {
    constructor(listener) {
      onIntersection = listener;
    }
    observe() {}
  };
  const table = await openTable("", { preferences: { sound: "soft" } });
  update(table, [line(1, "seen", { at: 0 }), line(2, "missed", { at: 0 })], [], { read: 1 });
  assert.deepEqual([text("#unread"), audio.heard, table.commands()], ["Olek missed", [], []]);
  for (const _ of [1, 2]) onIntersection([{ intersectionRatio: 1 }]);
  assert.deepEqual(table.commands(), [{ type: "chat-read", line: 2 }]);
});

test("a private message is marked as read only once its page is in view", async () => {
  const markup = CHAT.replace('id="chat"', 'id="chat" data-is-private data-nick="Ala"');
  const page = await loadPage("pages/conversation.js", markup, { path: "/messages/Olek/" });
  const marks = () =>
    page.socket.sent.filter(({ type }) => type === "chat-read").map((each) => each.line);
  find("#chat .lines").innerHTML = "<p>from the page</p>";
  page.setHidden(true);
  update(page, [line(4, "a.org", { html: '<a href="http://a.org">a.org</a>' })], [], { read: 0 });
  assert.deepEqual(
    [texts("#chat .lines > p bdi a"), findAll("#chat .lines > p").length],
    [["a.org"], 1],
  );
  assert.deepEqual(marks(), []);
  page.setHidden(false);
  assert.deepEqual(marks(), [4]);
});
