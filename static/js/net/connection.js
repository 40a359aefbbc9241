const PING_EVERY = 5000;
const WARN_AFTER = 2000;
const GIVE_UP_AFTER = 10000;
const RECONNECT = { soonest: 250, latest: 5000 };
const CLOSED_AS_NOT_FOUND = 4404;

/**
 * @template Message
 * @typedef {object} Listener
 * @property {(message: Message) => void} message
 * @property {() => void} [opened]
 * @property {(isTroubled: boolean) => void} [trouble]
 * @property {(now: number, roundTrip: number) => void} [time] the server's, as it answered a ping
 */

/**
 * A socket that notices a silent line, and reconnects until it is closed.
 * @template Message
 */
export class Connection {
  #path;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #pingedAt = 0;
  #pings = 0;
  #retry = 0;
  /** @type {number[]} */
  #alarms = [];

  /**
   * @param {() => string} path asked for again at each reconnection
   * @param {Listener<Message>} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#open();
  }

  /** @param {object} message dropped if the line is down */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Sends a message that the server always answers.
   * @param {object} message
   */
  ask(message) {
    this.send(message);
    if (this.#socket) this.#expectAnswer();
  }

  close() {
    this.#hangUp();
    this.#listener.trouble?.(false);
  }

  #open() {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#path());
    this.#socket = socket;
    this.#expectAnswer();
    socket.onopen = () => {
      this.#ping();
      this.#pings = setInterval(() => this.#ping(), PING_EVERY);
      this.#listener.opened?.();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => (code === CLOSED_AS_NOT_FOUND ? this.close() : this.#reopen());
  }

  /** @param {Message & {type: string, now: number}} message */
  #receive(message) {
    this.#stopWaiting();
    this.#listener.trouble?.(false);
    if (message.type !== "pong") return this.#listener.message(message);
    this.#failures = 0;
    this.send({ type: "echo" });
    this.#listener.time?.(message.now, performance.now() - this.#pingedAt);
    this.#pingedAt = 0;
  }

  #ping() {
    // One at a time, so that a late pong is not taken for the answer to a newer ping.
    if (this.#pingedAt) return this.#expectAnswer();
    this.#pingedAt = performance.now();
    this.ask({ type: "ping" });
  }

  #expectAnswer() {
    if (this.#alarms.length) return;
    this.#alarms = [
      setTimeout(() => this.#listener.trouble?.(true), WARN_AFTER),
      setTimeout(() => this.#reopen(), GIVE_UP_AFTER),
    ];
  }

  #stopWaiting() {
    for (const alarm of this.#alarms.splice(0)) clearTimeout(alarm);
  }

  #reopen() {
    this.#hangUp();
    if (this.#failures) this.#listener.trouble?.(true);
    // Random, so that a restarted server is not met by all its players at once.
    const longest = Math.min(RECONNECT.latest, RECONNECT.soonest * 2 ** ++this.#failures);
    const wait = RECONNECT.soonest + Math.random() * (longest - RECONNECT.soonest);
    this.#retry = setTimeout(() => this.#open(), wait);
  }

  #hangUp() {
    this.#stopWaiting();
    clearInterval(this.#pings);
    clearTimeout(this.#retry);
    this.#pingedAt = 0;
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
