import { profileOf } from "../lib/addresses.js";
import { find, findAll, html, showLine } from "../lib/dom.js";
import { Outbox } from "../net/outbox.js";
import { UnreadSign } from "./unread-sign.js";

// Enough for the server to refuse the line as too long, and too little to break the socket.
const MOST_SENT = 2000;

/** The lines of one room, and the box for the next. A line stays in the box until it is stored. */
export class ChatBox {
  #root;
  #log;
  #outbox;
  /** Only where the chat belongs to a game. */
  #unread;
  /** @type {Map<number, HTMLElement>} */
  #shown = new Map();
  /** The first news on a new socket holds every line, so it replaces what is shown. */
  #isNewSocket = false;

  /**
   * @param {HTMLElement} root
   * @param {(command: object) => void} transmit
   */
  constructor(root, transmit) {
    this.#root = root;
    this.#log = find(".lines", root);
    this.#outbox = new Outbox(`chat:${location.pathname}`, transmit);
    this.#unread = findAll("#unread").map((button) => new UnreadSign(button, this.#log))[0];
    for (const form of findAll("form", root)) {
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        const text = [...(this.#input?.value ?? "")].slice(0, MOST_SENT).join("");
        const isOnItsWay = this.#outbox.commands.some(
          (sent) => "text" in sent && sent.text === text,
        );
        if (text.trim() && !isOnItsWay) this.#outbox.send({ type: "chat", text });
      });
    }
  }

  get #input() {
    return this.#root.querySelector("input");
  }

  opened() {
    this.#isNewSocket = true;
    this.#outbox.resendAll();
  }

  /** @param {{type: string}} news anything that the socket brings */
  receive(news) {
    const message = /** @type {ChatNews | Answer} */ (news);
    if (message.type === "chat") this.#show(message);
    if (message.type !== "ack" && message.type !== "refused") return;
    const sent = this.#outbox.settle(message.id);
    if (sent?.type !== "chat") return;
    showLine(find(".refusal", this.#root), message.type === "refused" ? message.message : "");
    const input = this.#input;
    if (message.type === "ack" && input?.value.startsWith(sent.text)) {
      input.value = input.value.slice(sent.text.length);
    }
  }

  /** @param {ChatNews} news */
  #show({ lines, gone }) {
    const log = this.#log;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    const kept = new Set(lines.map(({ id }) => id));
    for (const id of this.#isNewSocket ? [...this.#shown.keys()] : gone) {
      if (kept.has(id)) continue;
      this.#shown.get(id)?.remove();
      this.#shown.delete(id);
      this.#unread?.forget(id);
    }
    this.#isNewSocket = false;
    for (const line of lines.filter(({ id }) => !this.#shown.has(id))) {
      // The spectators' lines come to the players at the end, and belong among the earlier ones.
      const next = Math.min(...[...this.#shown.keys()].filter((id) => id > line.id));
      this.#shown.set(line.id, log.insertBefore(this.#drawn(line), this.#shown.get(next) ?? null));
      const { nick, openedAt } = this.#root.dataset;
      if (line.nick !== nick && line.at >= Number(openedAt) * 1000) this.#unread?.show(line);
    }
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }

  /** @param {ChatLine} line */
  #drawn({ id, nick, colour, text, at }) {
    const title = new Date(at).toLocaleString(document.documentElement.lang);
    const className = colour ? `side ${colour}` : "nick";
    // In a new tab, because leaving the table would leave the clock running.
    const author = html("a", { className, href: profileOf(nick), target: "_blank" }, nick);
    const line = html("p", { title }, author, " ", html("bdi", {}, text));
    if (nick === this.#root.dataset.nick) return line;
    const report = html(
      "a",
      { className: "report", href: `chat/${id}/report/`, target: "_blank", hidden: true },
      gettext("report it"),
    );
    line.append(" ", report);
    // A finger also enters the line, but must not find a link there before its tap has ended.
    line.addEventListener("pointerenter", ({ pointerType }) => {
      if (pointerType === "mouse") this.#offerOnly(report);
    });
    line.addEventListener("click", () => this.#offerOnly(report));
    line.addEventListener("focusin", () => this.#offerOnly(report));
    return line;
  }

  /** @param {HTMLElement} report the link of the line that the reader has turned to */
  #offerOnly(report) {
    for (const link of findAll(".report", this.#log))
      link.toggleAttribute("hidden", link !== report);
  }
}
