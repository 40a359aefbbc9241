// Sounds, the tab's title and notifications.
import assert from "node:assert/strict";
import { afterEach, mock, test } from "node:test";
import { settle } from "./support/fake-time.js";
import { OPENING, openTable } from "./support/table.js";
import { audio } from "./support/web-audio.js";

const SOUNDS = { sound: "soft" };

afterEach(() => delete globalThis.Notification);

const heard = () => audio.heard.splice(0);

test("each event has its tune, and one's own offer has none", async () => {
  const table = await openTable("cb cc bc gg", { preferences: SOUNDS });
  for (const [happen, tune] of [
    [() => table.move("dc"), [294]],
    [() => table.move("gh"), [330]],
    [() => table.capture(), [392, 523, 659]],
    [() => table.offer("blue", "draw"), []],
    [() => table.offer("red", "draw"), [784, 587]],
    [() => table.end("resignation", "blue"), [523, 392, 262]],
  ]) {
    happen();
    assert.deepEqual(heard(), tune);
  }
});

test("the silent theme plays nothing", async () => {
  (await openTable(OPENING, { preferences: { sound: "off" } })).capture();
  assert.deepEqual(heard(), []);
});

test("low time is heard once, at the chosen second of the player's own clock", async () => {
  const clock = { blue: 31_000, red: 5000, running: null, starts_at: 0 };
  const preferences = { sound: "soft", low_time_seconds: 30 };
  const table = await openTable("aa", { preferences, start: { clock } });
  table.wait(500);
  table.move("bb");
  table.wait(900);
  assert.deepEqual(heard(), [330]);
  table.wait(1000);
  assert.deepEqual(heard(), [988, 988, 988]);
});

test("sound resumes after iOS has interrupted it", async () => {
  const table = await openTable("aa", { preferences: SOUNDS });
  table.pick("aa");
  audio.state = "interrupted";
  table.pick("aa");
  assert.equal(audio.state, "running");
  table.move("bb");
  assert.deepEqual(heard(), [330]);
});

test("the player's turn is in the title, and notified to a tab without the focus", async () => {
  const notified = [];
  globalThis.Notification = class extends EventTarget {
    static permission = "granted";
    constructor(text) {
      super();
      notified.push(text);
    }
  };
  const table = await openTable("aa");
  const hasFocus = mock.method(document, "hasFocus", () => false);
  table.presence();
  table.move("bb");
  assert.equal(document.title, "● Your turn · Ala – Olek · Kropki");
  table.move("cc");
  assert.equal(document.title, "Ala – Olek · Kropki");
  hasFocus.mock.mockImplementation(() => true);
  table.move("dd");
  assert.deepEqual(notified, ["Your turn"]);
});

test("on Android the service worker shows each notification, once it is ready", async () => {
  globalThis.Notification = class {
    static permission = "granted";
    constructor() {
      throw new TypeError("Illegal constructor");
    }
  };
  const shown = [];
  let activate;
  const ready = new Promise((resolve) => {
    activate = resolve;
  });
  Object.defineProperty(navigator, "serviceWorker", { value: { ready } });
  const table = await openTable("aa");
  mock.method(document, "hasFocus", () => false);
  for (const dot of ["bb", "cc", "dd"]) table.move(dot);
  activate({ showNotification: (text, { renotify }) => shown.push([text, renotify]) });
  await settle();
  assert.deepEqual(shown, Array(2).fill(["Your turn", true]));
});
