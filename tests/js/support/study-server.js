// Stands in for the server of the boards that judge moves. Its rules are few: the sides take turns,
// and each ring that a move names captures one dot. tests/site has the real ones.
import assert from "node:assert/strict";
import { mock } from "node:test";
import { opponentOf, pointsIn } from "../../../static/js/lib/notation.js";

export const ROOT = { parent: -1, score: { blue: 0, red: 0 }, to_move: "blue" };
export const RING = "cbdccdbccb";
export const COUNT = {
  pools: [{ owner: "red", ring: "fegehfggfgeffe" }],
  score: { blue: 1, red: 0 },
  pool_points: { blue: 0, red: 4 },
  neutral_points: 0,
  totals: { blue: 1, red: 2 },
  lead: -1,
};

/** Returns the steps with a line such as "aa bb stop" added after the step at `from`. */
export function withLine(steps, line, from = steps.length - 1) {
  const all = [...steps];
  let parent = from;
  for (const turn of line.split(" ").filter(Boolean)) {
    parent = all.push({ ...turnAfter(all[parent], turn), parent }) - 1;
  }
  return all;
}

export function stepsOf(line) {
  return withLine([ROOT], line);
}

export function treeOf(steps, more = {}) {
  const set_up = { blue: "", red: "" };
  return { variant: "territory", width: 9, height: 9, set_up, facts: {}, steps, ...more };
}

function turnAfter({ to_move: colour, score }, turn) {
  const [dot, ...rings] = turn.split(".");
  return {
    ...(turn === "stop" ? { kind: "stop", dots: "" } : { kind: "move", dot }),
    colour,
    realms: rings.map((ring) => ({ owner: colour, ring })),
    score: { ...score, [colour]: score[colour] + rings.length },
    to_move: opponentOf(colour),
  };
}

function setUpAfter(steps, { blue, red, empty, to_move }) {
  const taken = steps.map((step) => step.dot);
  const erased = pointsIn(empty).filter((point) => taken.includes(point));
  const { score, to_move: before } = steps.at(-1);
  if (!blue && !red && !erased.length && to_move === before) return { score, to_move };
  return { kind: "set-up", blue, red, empty: erased.join(""), realms: [], score, to_move };
}

function judge({ tree: { steps }, choice, stop, set_up }) {
  const turn = stop ? "stop" : choice?.move;
  const step = set_up ? setUpAfter(steps, set_up) : turn && turnAfter(steps.at(-1), turn);
  return { step, hints: null, count: COUNT, lead: COUNT.lead };
}

/** Answers a correction. A later move on the corrected one's point leaves a gap. */
export function rejudge({ step: { key, choice, ...step }, later }) {
  const gapFor = ({ score, colour }) => ({ parent: -1, score, to_move: colour });
  return { steps: [step, ...later.map((each) => (each.dot === step.dot ? gapFor(each) : each))] };
}

/** An answer that the server turns down. */
export function refusal(text, reason) {
  return { type: "refused", reason, message: text };
}

/** An answer that never arrives. */
export const LOST = Symbol("lost");

export class FakeServer {
  #answers = {
    "/studies/judge/": judge,
    "/studies/leads/": ({ tree, start }) => ({ leads: tree.steps.slice(start).map(() => 0) }),
  };
  #next = [];
  #requests = [];

  constructor() {
    mock.method(globalThis, "fetch", (path, request) => this.#respond(path, request));
  }

  /** Sets what a path answers: a value, or a function of the request's body. */
  always(path, answer) {
    this.#answers[path] = answer;
  }

  /** Sets a path's next answers, which come before its usual one. */
  next(path, ...answers) {
    this.#next.push(...answers.map((answer) => ({ path, answer })));
  }

  /** Holds a path's next answer back. Returns the function that lets it go. */
  hold(path, answer = this.#answers[path]) {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    this.next(path, (body) => released.then(() => resolved(answer, body)));
    return release;
  }

  bodies(path) {
    return this.#requests.filter((each) => each.path === path).map(({ body }) => body);
  }

  headers(path) {
    return this.#requests.filter((each) => each.path === path).map(({ headers }) => headers);
  }

  #respond(path, { headers, body: text }) {
    const body = JSON.parse(text);
    this.#requests.push({ path, headers, body });
    const index = this.#next.findIndex((each) => each.path === path);
    const answer = index < 0 ? this.#answers[path] : this.#next.splice(index, 1)[0].answer;
    assert.ok(answer, `Nothing answers ${path}`);
    return Promise.resolve(resolved(answer, body)).then(responseOf);
  }
}

function resolved(answer, body) {
  return typeof answer === "function" ? answer(body) : answer;
}

function responseOf(answer) {
  if (answer === LOST) throw new TypeError("Failed to fetch");
  const json = async () => JSON.parse(JSON.stringify(answer));
  return { ok: answer.type !== "refused", json, blob: async () => new Blob([answer]) };
}
