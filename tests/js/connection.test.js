import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Connection } from "../../static/js/net/connection.js";
import { Outbox } from "../../static/js/net/outbox.js";
import { ServerTime } from "../../static/js/net/server-time.js";
import { pass, stopTime } from "./support/fake-time.js";
import { fakeSockets } from "./support/socket.js";

beforeEach(stopTime);

function connect() {
  const [sockets, page] = [fakeSockets(), { isOffline: false, roundTrips: [] }];
  const connection = new Connection(() => `/ws/${sockets.length}/`, {
    onMessage: () => {},
    onOfflineChange: (isOffline) => Object.assign(page, { isOffline }),
    onServerTime: (_, roundTripMs) => page.roundTrips.push(roundTripMs),
  });
  return { sockets, page, connection };
}

test("a silent socket is offline after two seconds, and replaced after ten", () => {
  const { sockets, page } = connect();
  sockets[0].accept();
  pass(1950);
  assert.equal(page.isOffline, false);
  pass(50);
  assert.equal(page.isOffline, true);
  pass(7950);
  assert.equal(sockets[0].readyState, WebSocket.OPEN);
  pass(550);
  assert.equal(sockets[0].readyState, WebSocket.CLOSED);
  assert.equal(sockets[1].url, "ws://127.0.0.1/ws/1/");
});

test("a late pong is timed from its own ping, and echoed", () => {
  const { sockets, page } = connect();
  sockets[0].accept();
  pass(6000);
  sockets[0].deliver({ type: "pong", now: 0 });
  assert.deepEqual(page, { isOffline: false, roundTrips: [6000] });
  assert.deepEqual(sockets[0].sent, [{ type: "ping" }, { type: "echo" }]);
});

test("one dropped socket raises no alarm, and the waits then double up to five seconds", () => {
  mock.method(Math, "random", () => 1);
  const { sockets, page } = connect();
  for (const [failures, delayMs] of [500, 1000, 2000, 4000, 5000, 5000].entries()) {
    sockets[failures].drop();
    assert.equal(page.isOffline, failures > 0);
    pass(delayMs - 50);
    assert.equal(sockets.length, failures + 1);
    pass(50);
  }
  assert.equal(sockets.length, 7);
});

test("an address that the server does not know is not tried again", () => {
  const { sockets, page, connection } = connect();
  sockets[0].drop(4404);
  connection.request({ type: "chat" });
  pass(20_000);
  assert.deepEqual([sockets.length, page.isOffline], [1, false]);
});

test("a command is sent again under the same id until it is answered", () => {
  const sent = [];
  const outbox = new Outbox("game", (command) => sent.push(command));
  outbox.send({ type: "resign" });
  pass(5000);
  assert.deepEqual(sent, Array(3).fill(sent[0]));
  assert.deepEqual(outbox.acknowledge(sent[0].id), sent[0]);
  assert.equal(outbox.acknowledge(sent[0].id), undefined);
  pass(5000);
  assert.deepEqual([sent.length, sessionStorage.getItem("game")], [3, null]);
});

test("the server's time comes from the fastest round trip, and not from the device's clock", () => {
  mock.method(Date, "now", () => 9e12);
  const time = new ServerTime(50_000);
  pass(1000);
  assert.equal(time.now(), 51_000);
  time.adjust(51_000, 800);
  assert.equal(time.now(), 51_400);
  time.adjust(51_300, 100);
  time.adjust(51_000, 900);
  assert.equal(time.now(), 51_350);
});

test("after the device has slept, a slow pong outweighs the faster ones before it", () => {
  const time = new ServerTime(0);
  time.adjust(0, 20);
  time.adjust(3_600_000, 400);
  assert.equal(time.now(), 3_600_200);
});
