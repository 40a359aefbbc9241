const RESEND_AFTER = 2500;

/** @typedef {Command & {id: string}} Sent */

/** Commands that await an answer. They are resent until it comes, and they survive a reload. */
export class Outbox {
  #storageKey;
  #transmit;
  /** @type {Map<string, {command: Sent, timer: number}>} */
  #waiting = new Map();

  /**
   * @param {string} storageKey
   * @param {(command: Sent) => void} transmit
   */
  constructor(storageKey, transmit) {
    this.#storageKey = storageKey;
    this.#transmit = transmit;
    /** @type {Sent[]} */
    const stored = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
    for (const command of stored) this.#waiting.set(command.id, { command, timer: 0 });
  }

  get commands() {
    return [...this.#waiting.values()].map(({ command }) => command);
  }

  /** @param {Command} command */
  send(command) {
    // crypto.randomUUID is missing on plain HTTP, as on a home network.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#keepSending({ ...command, id });
    this.#store();
  }

  resendAll() {
    for (const command of this.commands) this.#keepSending(command);
  }

  /**
   * @param {string} id
   * @returns {Sent | undefined} nothing if the command was answered before
   */
  settle(id) {
    const waiting = this.#waiting.get(id);
    clearTimeout(waiting?.timer);
    this.#waiting.delete(id);
    this.#store();
    return waiting?.command;
  }

  clear() {
    for (const { id } of this.commands) this.settle(id);
  }

  /** @param {Sent} command */
  #keepSending(command) {
    clearTimeout(this.#waiting.get(command.id)?.timer);
    const timer = setTimeout(() => this.#keepSending(command), RESEND_AFTER);
    this.#waiting.set(command.id, { command, timer });
    this.#transmit(command);
  }

  #store() {
    if (this.#waiting.size) sessionStorage.setItem(this.#storageKey, JSON.stringify(this.commands));
    else sessionStorage.removeItem(this.#storageKey);
  }
}
