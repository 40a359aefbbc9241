// A live study's page, with a server that stores whatever applies by the page's own rules.
// tests/live/test_random_study_edits.py runs the scripts against the real one.
import { afterEach, mock } from "node:test";
// It listens from its first import on, so its listeners must outlast each page.
import "../../../static/js/lib/go-to.js";
import { effectOf } from "../../../static/js/study/operations.js";
import { Records } from "../../../static/js/study/records.js";
import { fakeSockets } from "./socket.js";
import { boardData, buttons, notes, STUDY } from "./study-pages.js";
import { LOST, refusal, stepsOf, withLine } from "./study-server.js";
import { click, fill, leavePage, openPage, server, wait } from "./study-tab.js";

export const EDITS = "/studies/s/edits/";
export const READER = { is_editor: false, is_presenter: false };
/** Longer than any wait before an operation is first sent. */
export const SENDING_MS = 320;

const LIVE = `
  <h1 id="study-name"></h1>
  <div id="presentation" data-nick="Me" hidden><p id="presenter"></p>${buttons("follow present")}</div>
  ${notes("connection study-gone chapter-gone game-over no-chat logged-out result no-answer")}
  <section id="lost-work" hidden>
    <div class="details"></div><p class="refusal" hidden></p>${buttons("restore-work rescue-work discard-work")}
  </section>
  <nav id="chapters"><ol></ol><p id="save-status"></p></nav>
  <div id="chat"><button class="earlier" hidden></button><div class="lines"></div>
    <form><input></form><p class="refusal"></p></div>
  <details id="people"><summary></summary><ul></ul></details>
  <input id="study-link">${buttons("copy-study-link")}
  <p id="computer" data-needs-computer></p>
  <div data-for-editors hidden>
    ${buttons("set-exercise")}
    <div id="exercise-options" hidden>
      <input type="checkbox" id="accept-move"><input type="checkbox" id="try-exercise">
      ${buttons("end-exercise")}
    </div>
  </div>`;

afterEach(() => {
  delete navigator.onLine;
  delete document.hidden;
  delete globalThis.confirm;
});

export function chapterOf(id, fields = {}) {
  return {
    id,
    title: `Chapter ${id}`,
    exercise: null,
    is_live: false,
    is_closed: false,
    ...fields,
  };
}

/** The stored steps' keys are their indexes. */
export function openLiveStudy(line = "", options = {}) {
  return new LiveStudy(line, options).open(options);
}

export function setHidden(isHidden) {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

export async function writeComment(...versions) {
  await click("#edit-comment");
  for (const text of versions) await fill("#comment", text);
}

export class LiveStudy {
  reloads = 0;
  shown = { chapter: "", node: "" };
  exercise = null;

  #records = new Records();
  #seq = 0;
  #applied = new Map();
  #isOffline = false;
  #missed = [];
  #sockets = [];
  #tree;

  constructor(line, { steps = stepsOf(line), tree, overview, chapter, played = [], right = [] }) {
    const nodes = steps.map((step, index) => {
      const [key, parent] = [`${index}`, index ? `${step.parent}` : ""];
      return { key, parent, step, is_played: played.includes(key), is_right: right.includes(key) };
    });
    this.#records.apply({ nodes, removed: [], orders: {} });
    this.#tree = tree;
    this.overview = {
      ...{ type: "study", title: "Lesson", chapters: [chapterOf("s", chapter), chapterOf("t")] },
      may_present: overview?.is_editor ?? true,
      ...{ presenter: null, is_presenter: false, is_editor: true, has_chat: true, ...overview },
    };
    server.always(EDITS, (body) => this.answer(body));
    mock.method(location, "reload", () => this.reloads++);
  }

  async open({ id = "s", user = 7, url = "/studies/s/", more = "", ...board } = {}) {
    const records = this.#records.branch("0");
    const keys = records.map(({ key }) => key);
    const steps = records.map(({ step, parent }) => ({ ...step, parent: keys.indexOf(parent) }));
    const keysWith = (flag) => records.filter((record) => record[flag]).map(({ key }) => key);
    const end = records.findIndex(({ children }) => !children.length);
    const data = {
      "board-data": boardData({ shown: end, ...board, steps, tree: this.#tree }),
      "chapter-data": {
        ...{ study: "s", chapter: id, user, seq: this.#seq, overview: this.overview, keys },
        ...{ played: keysWith("is_played"), right: keysWith("is_right"), shown: this.shown },
      },
    };
    this.leave();
    this.#connect(false);
    this.#sockets = fakeSockets();
    dispatchEvent(new Event("pageshow"));
    const markup = `<div class="table">${STUDY}${LIVE}${more}</div>`;
    await openPage("study/live/main.js", markup, data, { url });
    const { socket } = this;
    socket.send = (text) => {
      if (JSON.parse(text).type !== "echo") queueMicrotask(() => socket.deliver({ type: "pong" }));
    };
    socket.accept();
    await this.tell(this.overview);
    return this;
  }

  leave() {
    leavePage();
    [this.#sockets, this.#missed] = [[], []];
  }

  get socket() {
    return this.#sockets.at(-1);
  }

  /** The stored tree in reading order, such as "aa bb[Why?] cc". */
  get stored() {
    const [root, ...rest] = this.#records.branch("0").map(({ step }) => step);
    const noteOf = ({ comment }) => (comment ? `[${comment}]` : "");
    const nameOf = ({ kind = "-", dot, blue, red }) =>
      dot ?? (kind === "set-up" ? `S${blue}.${red}` : kind);
    return [noteOf(root), ...rest.map((step) => nameOf(step) + noteOf(step))].join(" ").trim();
  }

  /** Every operation that the page has posted, repeats included. */
  get sent() {
    return server.bodies(EDITS).flatMap(({ operations }) => operations);
  }

  /** The stored record at the end of a line, such as "aa bb". */
  at(line) {
    const childOf = ({ children }, name) =>
      children
        .map((key) => this.#records.get(key))
        .find(({ step }) => (step.dot ?? step.kind) === name);
    return line.split(" ").filter(Boolean).reduce(childOf, this.#records.get("0"));
  }

  answer({ operations }) {
    if (this.#isOffline) return LOST;
    return { outcomes: operations.map((operation) => this.#outcomeOf(operation)) };
  }

  /** Someone else's operation. */
  async edit(operation) {
    this.#store({ id: "theirs", chapter: "s", ...operation });
    await wait();
  }

  /** Someone else's move, after a line. Its key is its text. */
  play(line, move, fields = {}) {
    const { key: parent, step } = this.at(line);
    const [, next] = withLine([step], move);
    const node = { key: move, parent, step: next, is_played: false, is_right: false, ...fields };
    this.#publish({ id: null, chapter: "s" }, { nodes: [node] });
    return wait();
  }

  async tell(message) {
    this.socket.deliver(message);
    await wait();
  }

  revise(fields) {
    this.overview = { ...this.overview, ...fields };
    return this.tell(this.overview);
  }

  gather(fields = {}) {
    const here = { nicks: ["Ala", "Me"], count: 2, pages: 2, has_presenter: true };
    return this.tell({ type: "presence", ...here, ...fields });
  }

  goOffline() {
    this.#connect(true);
  }

  async goOnline() {
    this.#connect(false);
    for (const edit of this.#missed.splice(0)) this.socket?.deliver(edit);
    dispatchEvent(new Event("online"));
    await wait(SENDING_MS);
  }

  #connect(isOffline) {
    this.#isOffline = isOffline;
    Object.defineProperty(navigator, "onLine", { value: !isOffline, configurable: true });
  }

  #outcomeOf(operation) {
    const { id, chapter } = operation;
    if (chapter && !this.overview.chapters.some((each) => each.id === chapter))
      return { ...refusal("The chapter has been deleted.", "chapter-gone"), id };
    try {
      if (!this.#applied.has(id)) this.#applied.set(id, this.#store(operation));
      return { type: "applied", id, ...this.#applied.get(id) };
    } catch {
      return { ...refusal("It no longer applies.", "position-gone"), id };
    }
  }

  #store(operation) {
    const { type, id, chapter, node } = operation;
    if (type === "show") this.shown = { chapter, node };
    if (type === "exercise") this.exercise = node;
    if (["show", "exercise", "hand-over"].includes(type))
      return this.#publish(type === "show" ? { id, chapter, shown: node } : { id });
    const { patch, inverse } = effectOf(this.#records, operation);
    if (!inverse.length) return { ...this.#publish({ id }), has_changed: false };
    return this.#publish({ id, chapter }, patch);
  }

  #publish(fields, changes) {
    const patch = changes && { nodes: [], removed: [], orders: {}, ...changes };
    if (patch) this.#records.apply(patch);
    const edit = { type: "edit", seq: ++this.#seq, ...fields, patch };
    if (this.#isOffline) this.#missed.push(edit);
    else this.socket?.deliver(edit);
    return { seq: edit.seq, has_changed: true };
  }
}
