import { find, findAll, html, showOrHideText } from "../lib/dom.js";
import { formatMoment } from "../lib/format.js";
import { randomId } from "../lib/random-id.js";
import { playSound } from "../lib/sounds.js";
import { playerLink } from "../lib/urls.js";
import { Outbox } from "../net/outbox.js";
import { UnreadBanner } from "./unread-banner.js";

// Enough for the server to refuse the line as too long, and too little to break the socket.
const MAX_SENT_CHARS = 4000;

/** Shows one room's chat and sends new lines. Text stays in the input until it is stored. */
export class ChatBox {
  #root;
  #log;
  #earlier;
  #transmit;
  #outbox;
  /** The banner for unread lines, which only a game's chat has. */
  #unread;
  /** @type {Map<number, HTMLElement>} */
  #lineElements = new Map();
  /** The first update on a new socket holds every line, so it replaces what is shown. */
  #isNewSocket = false;
  /** @type {number | null} the id of the last line that a member has seen */
  #readUpTo = null;
  #hasPointButtons = false;

  /**
   * @param {HTMLElement} root
   * @param {(command: object) => void} transmit
   */
  constructor(root, transmit) {
    this.#root = root;
    this.#log = find(".lines", root);
    this.#earlier = find(".earlier", root);
    this.#transmit = transmit;
    this.#outbox = new Outbox(`chat:${location.pathname}`, transmit);
    this.#unread = findAll("#unread").map(
      (button) => new UnreadBanner(button, this.#log, () => this.#markRead()),
    )[0];
    this.#earlier.addEventListener("click", () =>
      transmit({ type: "chat-earlier", id: randomId(3) }),
    );
    document.addEventListener("visibilitychange", () => this.#markRead());
    for (const form of findAll("form", root)) {
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        const text = [...(this.#input?.value ?? "")].slice(0, MAX_SENT_CHARS).join("");
        const isPending = this.#outbox.commands.some(
          (sent) => "text" in sent && sent.text === text,
        );
        if (text.trim() && !isPending) this.#outbox.send({ type: "chat", text });
      });
    }
  }

  get #input() {
    return /** @type {HTMLInputElement | null} */ (
      this.#root.querySelector("textarea, input:not([type=hidden])")
    );
  }

  onOpen() {
    this.#isNewSocket = true;
    this.#outbox.resendAll();
  }

  /**
   * Handles any socket message, and ignores those that are not about chat.
   * @param {{type: string}} received
   */
  receive(received) {
    const message = /** @type {ChatUpdate | Answer} */ (received);
    if (message.type === "chat") this.#applyUpdate(message);
    if (message.type !== "ack" && message.type !== "refused") return;
    const sent = this.#outbox.acknowledge(message.id);
    if (sent?.type !== "chat") return;
    showOrHideText(find(".refusal", this.#root), message.type === "refused" ? message.message : "");
    const input = this.#input;
    if (message.type === "ack" && input?.value.startsWith(sent.text)) {
      input.value = input.value.slice(sent.text.length);
    }
  }

  /** @param {ChatUpdate} update */
  #applyUpdate({ key, lines, gone, more, read }) {
    const log = this.#log;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    // A conversation's page comes with lines, for a browser that has no socket yet.
    if (!this.#lineElements.size) log.replaceChildren();
    const kept = new Set(lines.map(({ id }) => id));
    for (const id of this.#isNewSocket ? [...this.#lineElements.keys()] : gone) {
      if (kept.has(id)) continue;
      this.#lineElements.get(id)?.remove();
      this.#lineElements.delete(id);
      this.#unread?.hideLine(id);
    }
    if (this.#isNewSocket) this.#readUpTo = read;
    this.#isNewSocket = false;
    const first = log.firstElementChild;
    const oldest = Math.min(...this.#lineElements.keys());
    const isEarlierPage = !!first && !this.#earlier.hidden && lines.every(({ id }) => id < oldest);
    for (const line of lines.filter(({ id }) => !this.#lineElements.has(id))) {
      // The spectators' lines come to the players at the end, and belong among the earlier ones.
      const next = Math.min(...[...this.#lineElements.keys()].filter((id) => id > line.id));
      this.#lineElements.set(
        line.id,
        log.insertBefore(this.#renderLine(line, key), this.#lineElements.get(next) ?? null),
      );
      if (!isEarlierPage) this.#announce(line);
    }
    if (isEarlierPage) first.previousElementSibling?.scrollIntoView({ block: "nearest" });
    else if (isAtEnd) log.scrollTop = log.scrollHeight;
    if (!more && this.#earlier === document.activeElement) log.focus();
    this.#earlier.hidden = !more;
    this.#markRead();
    if (lines.length) this.#loadPointButtons();
  }

  #loadPointButtons() {
    if (this.#hasPointButtons || !document.querySelector("svg.board")) return;
    this.#hasPointButtons = true;
    import("./point-buttons.js").then(
      ({ PointButtons }) => new PointButtons(this.#log),
      () => {
        this.#hasPointButtons = false;
      },
    );
  }

  /**
   * Draws attention to another's line that is new, or was written while the reader was away.
   * @param {ChatLine} line
   */
  #announce(line) {
    const { nick, openedAt } = this.#root.dataset;
    if (!this.#unread || line.nick === nick) return;
    const isNew = line.at >= Number(openedAt) * 1000;
    if (isNew || line.id > (this.#readUpTo ?? line.id)) this.#unread.show(line);
    if (isNew) playSound("chat");
  }

  #markRead() {
    const line = Math.max(...this.#lineElements.keys());
    const isSeen =
      this.#unread?.isLogInView ?? ("isPrivate" in this.#root.dataset && !document.hidden);
    if (!isSeen || line <= (this.#readUpTo ?? line)) return;
    this.#readUpTo = line;
    this.#transmit({ type: "chat-read", id: randomId(3), line });
  }

  /**
   * @param {ChatLine} line
   * @param {string} key the chat's
   */
  #renderLine({ id, nick, bot, colour, text, at, html: innerHTML }, key) {
    const title = new Date(at).toLocaleString(document.documentElement.lang);
    const author = playerLink(nick, bot, colour ? `side ${colour}` : "nick");
    // The server has escaped a private message, and made its links.
    const words = innerHTML ? html("bdi", { innerHTML }) : html("bdi", {}, text);
    const time = innerHTML ? [html("small", {}, formatMoment(at))] : [];
    const line = html("p", { title }, author, " ", ...time, words);
    if (line.classList.toggle("own", nick === this.#root.dataset.nick)) return line;
    // In a new tab, because leaving the table would leave the clock running.
    const report = html(
      "a",
      { className: "report", href: `/chat/${key}/${id}/report/`, target: "_blank", hidden: true },
      gettext("Report"),
    );
    line.append(" ", report);
    // A finger also enters the line, but must not find a link there before its tap has ended.
    line.addEventListener("pointerenter", ({ pointerType }) => {
      if (pointerType === "mouse") this.#showReportLink(report);
    });
    line.addEventListener("click", () => this.#showReportLink(report));
    line.addEventListener("focusin", () => this.#showReportLink(report));
    return line;
  }

  /**
   * Shows one line's report link, and hides all the others.
   * @param {HTMLElement} report
   */
  #showReportLink(report) {
    for (const link of findAll(".report", this.#log))
      link.toggleAttribute("hidden", link !== report);
  }
}
