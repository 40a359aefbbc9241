// The table's real scripts in a small page, with the test as their server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterEach, mock } from "node:test";
import { find, findAll } from "../../../static/js/lib/dom.js";
import { coordsOf, opponentOf } from "../../../static/js/lib/notation.js";
import "../../../static/js/lib/sounds.js";
import "../../../static/js/lib/stray-presses.js";
import { pass, settle, stopTime } from "./fake-time.js";
import { click, pointer } from "./input.js";
import { removeListeners, trackListeners } from "./listeners.js";
import { fakeSockets } from "./socket.js";
import { audio } from "./web-audio.js";

/** Blue to move, and a dot on cd would surround cc. */
export const OPENING = "cb cc bc gg dc gh";
export const DIAMOND = { owner: "blue", ring: "cbdccdbccb" };
/** The server's time when the page is written. */
export const NOW = 1_800_000_000_000;
export const PHONE = { boardPx: 340, pointerType: "touch" };

const MARKUP = readFileSync(`${import.meta.dirname}/table.html`, "utf8");
const LABELS = {
  endings: { resignation: "Resignation", count: "Counted", time: "Time ran out", aborted: "" },
  causes: { red: { banned: "Red was banned" } },
};
let pagesOpened = 0;

afterEach(closePage);

function closePage() {
  removeListeners();
  mock.reset();
}

/** Opens Blue's table after the moves. Unknown options are fields of the protocol's `table`. */
export async function openTable(moves = "", options = {}) {
  const { boardPx = 800, pointerType = "mouse", preferences, data, ...fields } = options;
  closePage();
  stopTime();
  const table = new Table(fields, pointerType);
  for (const dot of moves.split(" ").filter(Boolean)) table.move(dot);
  writePage({ table: table.json, events: table.events, ...LABELS, ...data }, preferences);
  table.resize = layOut(boardPx, pointerType);
  trackListeners();
  // With a new address, the module runs again.
  await import(`../../../static/js/table/main.js?${++pagesOpened}`);
  table.resize(boardPx);
  table.accept();
  audio.heard.length = 0;
  return table;
}

function writePage(data, preferences) {
  document.body.innerHTML = MARKUP;
  const isShown = { player: data.table.you, correspondence: data.lines };
  for (const part of findAll("[data-for]")) if (!isShown[part.dataset.for]) part.remove();
  find("#page-data").textContent = JSON.stringify(data);
  const { dataset } = document.documentElement;
  for (const name of Object.keys(dataset)) delete dataset[name];
  Object.assign(dataset, { volume: 50, low_time_seconds: 10, zone: "UTC", ...preferences });
}

/** Makes the board a square in the screen's corner, and returns what resizes it. */
function layOut(sidePx, pointerType) {
  const board = find("#board");
  let onResize;
  globalThis.ResizeObserver = class {
    constructor(listener) {
      onResize = listener;
    }
    observe() {}
  };
  mock.method(globalThis, "matchMedia", (query) => ({
    matches: query === "(pointer: coarse)" && pointerType === "touch",
  }));
  Object.defineProperty(board, "clientWidth", { get: () => sidePx });
  board.getBoundingClientRect = () => new DOMRect(0, 0, sidePx, sidePx);
  board.getScreenCTM = () => {
    const { x, y, width } = view();
    const scale = sidePx / width;
    return new DOMMatrix([scale, 0, 0, scale, -x * scale, -y * scale]);
  };
  return (px) => {
    sidePx = px;
    onResize();
  };
}

class Table {
  events = [];
  sockets = fakeSockets();
  /** Whether pings go unanswered. */
  isSilent = false;
  #openedAt = performance.now();
  #pointerType;
  #presses = 0;
  #lastId;

  constructor({ start, ...fields }, pointerType) {
    this.#pointerType = pointerType;
    const clock = { blue: 600_000, red: 600_000, running: null, starts_at: NOW };
    this.json = {
      ...{ id: "game", variant: "territory", width: 9, height: 9, you: "blue", event: null },
      ...{ set_up: { blue: "", red: "" }, set_up_realms: [], time_control: {}, now: NOW },
      computer_missing: false,
      start: {
        ...{ seq: 0, position: 0, moves: 0, turn: "blue", score: { blue: 0, red: 0 } },
        ...{ clock, deadline: NOW + 120_000, offer: null, ...start },
      },
      ...fields,
    };
  }

  get now() {
    return NOW + performance.now() - this.#openedAt;
  }

  get socket() {
    return this.sockets.at(-1);
  }

  get summary() {
    const last = this.events.at(-1) ?? this.json.start;
    return Object.fromEntries(Object.keys(this.json.start).map((name) => [name, last[name]]));
  }

  // What the server does:

  accept() {
    this.socket.accept();
    this.#answerPing();
  }

  wait(ms) {
    pass(ms, () => this.#answerPing());
  }

  #answerPing() {
    const index = this.socket.sent.findIndex(({ type }) => type === "ping");
    if (index < 0 || this.isSilent) return;
    this.socket.sent.splice(index, 1);
    this.socket.deliver({ type: "pong", now: this.now });
  }

  /** The commands that have come since the last call, without their ids. */
  commands() {
    return this.socket.read().map(({ id, ...command }) => {
      this.#lastId = id;
      return command;
    });
  }

  /** Answers the newest command. */
  answer(type, fields = {}) {
    this.commands();
    this.socket.deliver({ type, id: this.#lastId, ...fields });
  }

  event(kind, fields = {}) {
    const event = { ...this.summary, seq: this.events.length + 1, at: this.now, kind, ...fields };
    this.events.push(event);
    this.socket?.deliver({ type: "event", ...event });
  }

  move(dot, fields = {}) {
    const { turn: colour, moves, position, clock } = this.summary;
    const turn = this.events.some(({ kind }) => kind === "stop") ? colour : opponentOf(colour);
    this.event("move", {
      ...{ colour, dot, realms: [], turn, moves: moves + 1, position: position + 1, offer: null },
      clock: { ...clock, running: clock.blue === null ? null : turn, starts_at: this.now },
      deadline: this.now + (clock[turn] ?? 30 * 86_400_000),
      ...fields,
    });
  }

  /** Blue's answer to OPENING. */
  capture() {
    this.move("cd", { realms: [DIAMOND], score: { blue: 1, red: 0 } });
  }

  stop(colour, fields = {}) {
    const [turn, position] = [opponentOf(colour), this.summary.position + 1];
    this.event("stop", { colour, dots: "", realms: [], turn, position, ...fields });
  }

  /** @returns the offer's seq */
  offer(colour, kind, fields = {}) {
    const seq = this.events.length + 1;
    this.event("offer", { colour, offer: { seq, kind, colour }, ...fields });
    return seq;
  }

  end(ending, winner, fields = {}) {
    const clock = { ...this.summary.clock, running: null };
    this.event("end", { ending, winner, margin: 0, turn: null, offer: null, clock, ...fields });
  }

  hints(closable, completing = {}) {
    this.socket.deliver({ type: "hints", position: this.summary.position, closable, completing });
  }

  presence(fields = {}) {
    this.socket.deliver({
      ...{ type: "presence", blue: true, red: true, away_since: { blue: null, red: null } },
      ...{ watching: 0, watchers: [], nicks: { blue: "Ala", red: "Olek" }, bots: [], ...fields },
    });
  }

  /** Has the page's requests wait, each for its `reply(json, status)` or its `lose()`. */
  holdRequests() {
    const requests = [];
    mock.method(globalThis, "fetch", (url, { body }) => {
      return new Promise((resolve, reject) => {
        const reply = (json, status = 200) => {
          resolve({ ok: status === 200, status, json: async () => json });
          return settle();
        };
        const lose = () => {
          reject(new TypeError("Failed to fetch"));
          return settle();
        };
        requests.push({ url, body: JSON.parse(body), reply, lose });
      });
    });
    return requests;
  }

  // What the player does:

  /** Each press is at a new place, so that none is half of a double click. */
  press(name) {
    const button = buttons().find((each) => each.textContent === name);
    assert.ok(button, `No button says ${name}`);
    button.focus();
    click(button, [2000 + 50 * this.#presses++, 0], { pointerType: this.#pointerType });
  }

  pick(...points) {
    for (const point of points) this.pickAt(placeOf(point));
  }

  pickAt(place) {
    click(find("#board"), place, { pointerType: this.#pointerType });
  }

  hover(point) {
    pointer(find("#board"), "pointermove", placeOf(point));
  }
}

// What the player sees:

function buttons() {
  return findAll("button").filter((button) => !button.closest("[hidden]"));
}

export function isOffered(name) {
  return buttons().some((button) => button.textContent === name);
}

/** An element's text, or "" if it is hidden. */
export function text(selector) {
  const element = find(selector);
  return element.closest("[hidden]") ? "" : element.textContent;
}

export function texts(selector) {
  return findAll(selector).map((element) => element.textContent);
}

/** The points of the board's shapes that match, or the corners of those that are rings. */
export function drawn(selector) {
  const shapes = findAll(`#board ${selector}`);
  return shapes.map((each) => each.getAttribute("data-point") ?? each.getAttribute("points"));
}

export function view() {
  const [x, y, width, height] = find("#board").getAttribute("viewBox").split(" ").map(Number);
  return { x, y, width, height };
}

export function placeOf(point) {
  const { x, y } = coordsOf(point);
  const place = new DOMPoint(x, y).matrixTransform(find("#board").getScreenCTM());
  return [place.x, place.y];
}

/** The command for a move. */
export function moveCommand(position, move, enclose = []) {
  return { type: "move", position, move, enclose, enclose_all: false };
}
