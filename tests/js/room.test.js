import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPage } from "./support/page.js";

test("after a reconnection a room asks for what it missed, and resends what is unanswered", async () => {
  const page = await loadPage("net/room.js", "");
  const heard = [];
  const room = page.exports.joinRoom("/ws/dice/a/", ({ type }) => heard.push(type));
  const throws = () => page.socket.sent.filter(({ type }) => type === "throw");
  page.socket.accept();
  for (const _ of [1, 2]) room.send({ type: "throw" });
  const [answered, unanswered] = throws();
  page.socket.deliver({ type: "roll", seq: 1 });
  page.socket.deliver({ type: "ack", id: answered.id, seq: 2 });
  page.socket.drop();
  page.wait(500);
  page.socket.accept();
  assert.deepEqual([new URL(page.socket.url).search, throws()], ["?after=1", [unanswered]]);
  assert.deepEqual(heard, ["roll", "ack"]);
});
