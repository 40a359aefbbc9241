// A tab on a real server. Its scripts have globals of their own, and nothing happens in it until it
// is told to: no timer fires, no request leaves, and no message arrives.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { setImmediate as settle } from "node:timers/promises";
import { createContext, SourceTextModule } from "node:vm";
import { Window } from "happy-dom";

const STUDY_SCRIPTS = new URL("../../../static/js/study/", import.meta.url);
const ENTRY = `
  export { Correction } from "./correction.js";
  export { ChapterList } from "./live/chapter-list.js";
  export { unsentEdits } from "./live/edit-queue.js";
  export { LostWorkPanel } from "./live/lost-work-panel.js";
  export { openChapter } from "./live/opening.js";
  export { ChapterSync } from "./live/sync.js";`;
const MARKUP = `
  <h1 id="study-name"></h1><nav id="chapters"><ol></ol></nav><button id="correct"></button>
  <div id="backup"></div>
  <div id="lost-work">
    <div class="details"></div><p class="refusal"></p>
    <button id="restore-work"></button><button id="discard-work"></button>
  </div>`;

/** Fetches a study's page, and returns what it gives its script. */
export async function fetchChapter(url, cookie) {
  const markup = await (await fetch(url, { headers: { cookie } })).text();
  const dataOf = (id) => JSON.parse(new RegExp(`id="${id}"[^>]*>(.*?)</script>`).exec(markup)[1]);
  return { board: dataOf("board-data"), chapter: dataOf("chapter-data") };
}

export class Tab {
  /** What the page has posted, oldest first. Each waits for `resolve` or `reject`. */
  requests = [];
  /** The edits that the socket has brought, and the page has yet to be given. */
  inbox = [];
  socket = null;

  #url;
  #cookie;
  #window;
  #timers = new Map();
  #timerCount = 0;
  #nowMs = 0;
  #socketEvents = new EventEmitter();
  #givenSeq;

  /** @param storage holds the browser's `localStorage`, which outlasts the tab */
  static async open(url, cookie, storage) {
    const tab = new Tab();
    await tab.#load(new URL(url), cookie, storage);
    return tab;
  }

  async #load(url, cookie, localStorage) {
    [this.#url, this.#cookie, this.#window] = [url, cookie, new Window({ url: url.href })];
    const { document, location, sessionStorage, HTMLElement } = this.#window;
    document.body.innerHTML = MARKUP;
    document.cookie = /csrftoken=\w+/.exec(cookie)[0];
    const scripts = await importEntry({
      ...{ document, location, localStorage, sessionStorage, HTMLElement },
      ...{ crypto, URLSearchParams, gettext, interpolate },
      addEventListener: (...args) => this.#window.addEventListener(...args),
      fetch: (path, options) =>
        new Promise((resolve, reject) => this.requests.push({ path, options, resolve, reject })),
      setTimeout: (action, ms) => {
        this.#timers.set(++this.#timerCount, { action, at: this.#nowMs + ms });
        return this.#timerCount;
      },
      clearTimeout: (id) => this.#timers.delete(id),
    });
    const { board, chapter } = await fetchChapter(url, cookie);
    const chapters = new scripts.ChapterList(chapter);
    chapters.show(chapter.overview);
    this.state = scripts.openChapter(board, chapter).state;
    this.state.isOffline = () => !this.socket;
    this.sync = new scripts.ChapterSync(this.state, chapter);
    this.unsentEdits = () => scripts.unsentEdits.of(chapter.user);
    new scripts.Correction(this.state);
    new scripts.LostWorkPanel(this.state, chapter, this.sync, chapters);
    this.#givenSeq = chapter.seq;
    this.connect();
  }

  find(selector) {
    return this.#window.document.querySelector(selector);
  }

  connect() {
    const { host, origin, pathname } = this.#url;
    const address = `ws://${host}/ws${pathname}?after=${this.#givenSeq}`;
    this.socket = new WebSocket(address, { headers: { cookie: this.#cookie, origin } });
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "edit") this.inbox.push(message);
      this.#socketEvents.emit("message");
    };
    this.socket.onclose = ({ code }) => assert.fail(`The server closed a socket with ${code}`);
  }

  /** Whatever the page has not been given is lost. */
  disconnect() {
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    [this.socket, this.inbox] = [null, []];
  }

  /** Waits until the socket has brought the edit `seq`, and gives the page the first few. */
  async hear(seq, count = Number.POSITIVE_INFINITY) {
    while ((this.inbox.at(-1)?.seq ?? this.#givenSeq) < seq) {
      await once(this.#socketEvents, "message");
    }
    for (const edit of this.inbox.splice(0, count)) {
      this.#givenSeq = edit.seq;
      this.sync.receive(edit);
    }
  }

  /** Has the server handle a request, and returns an answer that the page has not had. */
  async forward({ path, options }) {
    const { origin } = this.#url;
    const headers = { ...options.headers, cookie: this.#cookie, origin };
    const response = await fetch(origin + path, { ...options, headers });
    const body = await response.json();
    assert.notEqual(body.reason, "bad-fields", JSON.stringify([options.body, body]));
    return { ok: response.ok, status: response.status, body, json: async () => body };
  }

  async pass(ms) {
    this.#nowMs += ms;
    for (const [id, { at, action }] of [...this.#timers]) {
      if (at <= this.#nowMs && this.#timers.delete(id)) action();
    }
    await settle();
  }

  /** A phone may close a tab with no `pagehide`. */
  async close({ warns }) {
    if (warns) this.#window.dispatchEvent(new this.#window.Event("pagehide"));
    this.disconnect();
    await this.#window.happyDOM.close();
  }
}

async function importEntry(globals) {
  const context = createContext(globals);
  const modules = new Map();
  const entry = new SourceTextModule(ENTRY, { context, identifier: STUDY_SCRIPTS.href });
  await entry.link((specifier, importer) => {
    const url = new URL(specifier, importer.identifier);
    if (!modules.has(url.href)) {
      const options = { context, identifier: url.href };
      modules.set(url.href, new SourceTextModule(readFileSync(url, "utf8"), options));
    }
    return modules.get(url.href);
  });
  await entry.evaluate();
  return entry.namespace;
}

function gettext(text) {
  return text;
}

function interpolate(text, values) {
  return text.replace(/%\((\w+)\)s/g, (_, name) => values[name]);
}
