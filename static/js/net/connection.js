const PING_INTERVAL_MS = 5000;
const OFFLINE_AFTER_MS = 2000;
const RECONNECT_AFTER_MS = 10000;
const BACKOFF_MS = { min: 250, max: 5000 };
const CLOSE_CODE_NOT_FOUND = 4404;

/**
 * @template Message
 * @typedef {object} Listener
 * @property {(message: Message) => void} onMessage
 * @property {() => void} [onOpen]
 * @property {(isOffline: boolean) => void} [onOfflineChange]
 * @property {(now: number, roundTripMs: number) => void} [onServerTime] called at each pong
 */

/**
 * A WebSocket that detects a dead connection by pings, and reconnects until it is closed.
 * @template Message
 */
export class Connection {
  #path;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #pingedAt = 0;
  #pingTimer = 0;
  #retryTimer = 0;
  /** @type {number[]} */
  #replyTimers = [];

  /**
   * @param {() => string} path gives the socket's path, anew for each connection
   * @param {Listener<Message>} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#open();
  }

  /**
   * Sends a message, or drops it if the socket is not open.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Sends a message that the server always answers, and reconnects if no answer comes.
   * @param {object} message
   */
  request(message) {
    this.send(message);
    if (this.#socket) this.#startReplyTimers();
  }

  close() {
    this.#disconnect();
    this.#listener.onOfflineChange?.(false);
  }

  #open() {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#path());
    this.#socket = socket;
    this.#startReplyTimers();
    socket.onopen = () => {
      this.#ping();
      this.#pingTimer = setInterval(() => this.#ping(), PING_INTERVAL_MS);
      this.#listener.onOpen?.();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) =>
      code === CLOSE_CODE_NOT_FOUND ? this.close() : this.#reconnect();
  }

  /** @param {Message & {type: string, now: number}} message */
  #receive(message) {
    this.#clearReplyTimers();
    this.#listener.onOfflineChange?.(false);
    if (message.type !== "pong") return this.#listener.onMessage(message);
    this.#failures = 0;
    this.send({ type: "echo" });
    this.#listener.onServerTime?.(message.now, performance.now() - this.#pingedAt);
    this.#pingedAt = 0;
  }

  #ping() {
    // One at a time, so that a late pong is not taken for the answer to a newer ping.
    if (this.#pingedAt) return this.#startReplyTimers();
    this.#pingedAt = performance.now();
    this.request({ type: "ping" });
  }

  #startReplyTimers() {
    if (this.#replyTimers.length) return;
    this.#replyTimers = [
      setTimeout(() => this.#listener.onOfflineChange?.(true), OFFLINE_AFTER_MS),
      setTimeout(() => this.#reconnect(), RECONNECT_AFTER_MS),
    ];
  }

  #clearReplyTimers() {
    for (const timer of this.#replyTimers.splice(0)) clearTimeout(timer);
  }

  #reconnect() {
    this.#disconnect();
    if (this.#failures) this.#listener.onOfflineChange?.(true);
    // Random, so that a restarted server is not met by all its players at once.
    const maxDelayMs = Math.min(BACKOFF_MS.max, BACKOFF_MS.min * 2 ** ++this.#failures);
    const delayMs = BACKOFF_MS.min + Math.random() * (maxDelayMs - BACKOFF_MS.min);
    this.#retryTimer = setTimeout(() => this.#open(), delayMs);
  }

  #disconnect() {
    this.#clearReplyTimers();
    clearInterval(this.#pingTimer);
    clearTimeout(this.#retryTimer);
    this.#pingedAt = 0;
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
