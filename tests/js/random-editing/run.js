// Editors work on one study at random, over a bad network. tests/live/test_random_study_edits.py
// gives the seed, the study's address and their cookies, and reads their trees and the counts.
import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";
import { Storage } from "happy-dom";
import { EDITS, WEIGHTS } from "./edits.js";
import { Random } from "./random.js";
import { fetchChapter, Tab } from "./tab.js";

const STEPS_PER_ROUND = 120;
const ROUNDS = { min: 3, max: 30 };
const LONGEST_TIMER_MS = 15_000;
const EVENTS = { edit: 16, send: 12, hear: 5, wait: 3, socket: 2, reload: 1 };

const { seed, url, cookies, wanted } = JSON.parse(process.argv[2]);
const random = new Random(seed);
const counts = {};
/** The ids of the operations that were made and not superseded, and of those sent and answered. */
const [made, sent, answered] = [new Set(), new Set(), new Set()];
/** By id, the number under which an operation was stored. */
const stored = new Map();
let latestSeq = 0;

function count(name) {
  counts[name] = (counts[name] ?? 0) + 1;
}

class Editor {
  #cookie;
  #storage = new Storage();

  constructor(cookie) {
    this.#cookie = cookie;
  }

  async open() {
    this.tab = await Tab.open(url, this.#cookie, this.#storage);
    const { state, sync } = this.tab;
    state.operated.listen(({ operation }) => made.add(operation.id));
    sync.queue.superseded.listen((id) => made.delete(id));
    sync.queue.answered.listen(({ edit }) => answered.add(edit.id));
    sync.lost.listen(() => count("lost work"));
  }

  async edit() {
    const { state } = this.tab;
    if (random.chance(0.5)) state.select(random.pick(state.root.descendants()));
    const [name, before] = [random.weighted(WEIGHTS), made.size];
    EDITS[name](this.tab, random);
    await settle();
    // Rulings mostly come at once.
    while (this.tab.requests.some(isQuestion) && random.chance(0.85)) {
      await this.#carry(this.tab.requests.findIndex(isQuestion), "answered");
    }
    if (made.size > before) count(name);
  }

  async send() {
    await this.tab.pass(500);
    const fate = random.weighted({ answered: 4, "lost request": 1, "lost answer": 1 });
    if (this.tab.requests.length) await this.#carry(0, this.tab.socket ? fate : "lost request");
  }

  async hear() {
    if (this.tab.socket) await this.tab.hear(latestSeq, 1 + random.below(8));
  }

  wait() {
    return this.tab.pass(random.pick([300, 3000, LONGEST_TIMER_MS]));
  }

  socket() {
    if (!this.tab.socket) this.#reconnect();
    else if (random.chance(0.5)) {
      count("dropped socket");
      this.tab.disconnect();
    }
  }

  /** A request of the old page may reach the server before the new page is made, or after. */
  async reload() {
    const old = this.tab;
    count(old.unsentEdits().length ? "reload with unsent edits" : "reload");
    await old.close({ warns: random.chance(0.5) });
    const late = old.requests.filter((request) => !isQuestion(request) && random.chance(0.7));
    for (const request of late.splice(0, random.below(2))) await forward(old, request);
    await this.open();
    for (const request of late) await forward(old, request);
  }

  /** Lets a good network finish all that is waiting. */
  async flush() {
    const { tab } = this;
    if (!tab.socket) this.#reconnect();
    while (tab.requests.length || tab.sync.queue.edits.length) {
      if (tab.requests.length) await this.#carry(0, "answered");
      else await tab.pass(LONGEST_TIMER_MS);
    }
  }

  #reconnect() {
    this.tab.connect();
    this.tab.sync.queue.retry();
  }

  async #carry(index, fate) {
    const [request] = this.tab.requests.splice(index, 1);
    const answer = fate === "lost request" ? null : await forward(this.tab, request);
    if (!isQuestion(request)) count(fate);
    if (fate === "answered") request.resolve(answer);
    else request.reject(new TypeError("Failed to fetch"));
    await settle();
  }
}

function isQuestion({ path }) {
  return !path.endsWith("/edits/");
}

async function forward(tab, request) {
  const answer = await tab.forward(request);
  if (isQuestion(request)) return answer;
  assert.ok(answer.ok, JSON.stringify(answer.body));
  for (const { type, id, seq, reason } of answer.body.outcomes) {
    if (sent.has(id)) count("resend");
    sent.add(id);
    if (stored.has(id)) assert.equal(seq, stored.get(id), "An operation is stored once");
    else if (type === "applied") {
      stored.set(id, seq);
      count("stored");
      latestSeq = Math.max(latestSeq, seq);
    } else for (const name of ["refusal", `refusal: ${reason || "illegal"}`]) count(name);
  }
  return answer;
}

/** Each node as `[key, parent, step, isRight]`, in reading order. */
function shownBy({ state }) {
  const rows = state.root.descendants().map(({ key, parent, step, isRight }) => {
    return [key, parent?.key ?? "", { ...step, parent: -1 }, isRight];
  });
  return JSON.parse(JSON.stringify(rows));
}

async function storedTree() {
  const { board, chapter } = await fetchChapter(url, cookies[0]);
  const { keys, right } = chapter;
  return board.tree.steps.map((step, index) => {
    const key = keys[index];
    return [key, keys[step.parent] ?? "", { ...step, parent: -1 }, right.includes(key)];
  });
}

async function checkOnceQuiet(editors) {
  for (const editor of editors) await editor.flush();
  const expected = await storedTree();
  for (const [, , { kind, realms }] of expected) if (kind === "move" && realms[0]) count("capture");
  for (const { tab } of editors) {
    await tab.hear(latestSeq);
    assert.deepEqual(shownBy(tab), expected);
    assert.equal(tab.unsentEdits().length, 0);
    assert.ok(tab.state.root.descendants().includes(tab.state.node), "The board left the tree");
  }
  const unanswered = [...made].filter((id) => !answered.has(id));
  assert.deepEqual(unanswered, [], "Each edit is stored, or its author is told");
}

const editors = cookies.map((cookie) => new Editor(cookie));
for (const editor of editors) await editor.open();
const isLacking = () => wanted.some((name) => !counts[name]);
for (let round = 0; round < ROUNDS.min || (isLacking() && round < ROUNDS.max); round++) {
  for (let step = 0; step < STEPS_PER_ROUND; step++) {
    await random.pick(editors)[random.weighted(EVENTS)]();
  }
  await checkOnceQuiet(editors);
}
console.log(JSON.stringify({ counts, trees: editors.map(({ tab }) => shownBy(tab)) }));
for (const { tab } of editors) await tab.close({ warns: false });
