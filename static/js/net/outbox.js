import { randomId } from "../lib/random-id.js";

const RESEND_AFTER_MS = 2500;

/** @typedef {Command & {id: string}} SentCommand */

/** Commands that await an answer. They are resent until it comes, and they survive a reload. */
export class Outbox {
  #storageKey;
  #transmit;
  /** @type {Map<string | null, {command: SentCommand, timer: number}>} */
  #pending = new Map();

  /**
   * @param {string} storageKey
   * @param {(command: SentCommand) => void} transmit
   */
  constructor(storageKey, transmit) {
    this.#storageKey = storageKey;
    this.#transmit = transmit;
    /** @type {SentCommand[]} */
    const stored = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
    for (const command of stored) this.#pending.set(command.id, { command, timer: 0 });
  }

  get commands() {
    return [...this.#pending.values()].map(({ command }) => command);
  }

  /** @param {Command} command */
  send(command) {
    this.#sendAndRetry({ ...command, id: randomId(3) });
    this.#persist();
  }

  resendAll() {
    for (const command of this.commands) this.#sendAndRetry(command);
  }

  /**
   * Stops resending a command that the server has answered.
   * @param {string | null} id
   * @returns {SentCommand | undefined} the command, unless it was already answered
   */
  acknowledge(id) {
    const pending = this.#pending.get(id);
    clearTimeout(pending?.timer);
    this.#pending.delete(id);
    this.#persist();
    return pending?.command;
  }

  clear() {
    for (const { id } of this.commands) this.acknowledge(id);
  }

  /** @param {SentCommand} command */
  #sendAndRetry(command) {
    clearTimeout(this.#pending.get(command.id)?.timer);
    const timer = setTimeout(() => this.#sendAndRetry(command), RESEND_AFTER_MS);
    this.#pending.set(command.id, { command, timer });
    this.#transmit(command);
  }

  #persist() {
    if (this.#pending.size) sessionStorage.setItem(this.#storageKey, JSON.stringify(this.commands));
    else sessionStorage.removeItem(this.#storageKey);
  }
}
