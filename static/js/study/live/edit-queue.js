import { NoResponse, postForJson, Refusal } from "../../lib/http.js";
import { sleep } from "../../lib/sleep.js";
import { Signal } from "../signal.js";
import { nextTime, StoredItems } from "./stored-items.js";

/** @import { Operation } from "../operations.js" */
/** @import { Item } from "./stored-items.js" */

/**
 * @typedef {{type: "show", node: string} | {type: "exercise", node: string | null}} Direction
 * @typedef {{type: "hand-over", nick: string | null}} Handover
 * @typedef {(((Operation | Direction) & {chapter: string}) | Handover) & {id: string}} SentOperation
 *
 * @typedef {object} Origin enough to make an edit again once its position is gone
 * @property {string} title the chapter's
 * @property {Omit<TreeJson, "steps">} heading
 * @property {string} line the steps to its node, as a link writes them
 *
 * @typedef {Item & {operation: SentOperation, origin?: Origin}} QueuedEdit
 */

const MAX_OPERATIONS = 20;
const MAX_BATCH_CHARS = 200_000;
// A browser finishes only small requests after their page has closed.
const MAX_KEEPALIVE_CHARS = 15_000;
/** @type {Record<string, number>} these come in streams, of which only the last counts */
const DELAYS_MS = { comment: 300, show: 80 };
const ANSWER_TIMEOUT_MS = 15_000;
const BACKOFF_MS = { min: 500, max: 8000 };
const PASSING_REASONS = ["too-often", "unavailable", "overloaded", "server-error", "logged-out"];

/** @type {StoredItems<QueuedEdit>} */
export const unsentEdits = new StoredItems("study-edit");

/** Sends a study's operations in order, again and again until each is answered. */
export class EditQueue {
  /** @type {Signal} `edits` or `obstacle` has changed */
  changed = new Signal();
  /** @type {Signal<{edit: QueuedEdit, outcome: OperationOutcome}>} */
  answered = new Signal();
  /** @type {Signal<string>} the id of an operation that a later one has taken the place of */
  superseded = new Signal();

  /** @type {Refusal | null} why the last try failed, if it did */
  obstacle = null;
  /** @type {Set<string>} the ids of the edits for which the browser had no room */
  #unstored = new Set();
  /** @type {WeakSet<QueuedEdit>} those that the server cannot have seen */
  #fresh = new WeakSet();
  #study;
  #user;
  #timer = 0;
  #isSending = false;
  #failures = 0;

  /**
   * It begins with the edits that earlier pages left. If one of those is open still, both send them,
   * and the server applies each once.
   * @param {string} study
   * @param {number} user
   */
  constructor(study, user) {
    this.#study = study;
    this.#user = user;
    this.edits = unsentEdits.of(user, study);
    addEventListener("online", () => this.retry());
    addEventListener(
      "pagehide",
      () => this.edits.length && this.#post(this.#batch()).catch(() => {}),
    );
    this.#schedule(0);
  }

  /** Whether closing the page would lose an edit. */
  get wouldLoseWork() {
    return this.edits.some(({ id }) => this.#unstored.has(id));
  }

  /**
   * @param {SentOperation} operation
   * @param {Origin} [origin] with none, it is not worth keeping once the page closes
   */
  add(operation, origin) {
    const owner = { study: this.#study, user: this.#user };
    const edit = { ...owner, id: operation.id, at: nextTime(), operation, origin };
    const earlier = this.#supersededBy(operation);
    if (earlier?.operation.type === "comment" && operation.type === "comment")
      operation.was = earlier.operation.was;
    this.edits.push(edit);
    this.#fresh.add(edit);
    if (origin && !unsentEdits.put(edit)) this.#unstored.add(edit.id);
    if (earlier) {
      this.#drop(earlier);
      this.superseded.emit(earlier.id);
    }
    this.#schedule(DELAYS_MS[operation.type] ?? 0);
    this.changed.emit();
  }

  /** Cuts short the wait after a failure. */
  retry() {
    if (!this.obstacle) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#schedule(0);
  }

  /** @param {SentOperation} operation */
  #supersededBy(operation) {
    const isShow = operation.type === "show";
    const edit = this.edits.findLast((each) => isShow === (each.operation.type === "show"));
    const other = edit?.operation;
    if (!edit || !this.#fresh.has(edit) || other?.type !== operation.type) return undefined;
    const isSameComment =
      other.type === "comment" && "node" in operation && other.node === operation.node;
    return isShow || isSameComment ? edit : undefined;
  }

  /** @param {number} delayMs */
  #schedule(delayMs) {
    if (this.#timer || this.#isSending || !this.edits.length) return;
    this.#timer = setTimeout(() => this.#send(), delayMs);
  }

  async #send() {
    this.#timer = 0;
    this.#isSending = true;
    const batch = this.#batch();
    try {
      const outcomes = await this.#outcomesOf(batch);
      [this.obstacle, this.#failures] = [null, 0];
      for (const [index, outcome] of outcomes.entries()) {
        const edit = /** @type {QueuedEdit} */ (batch[index]);
        // First, so that a full browser has room to keep it as lost work.
        this.#drop(edit);
        this.answered.emit({ edit, outcome });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.obstacle, this.#failures] = [error, this.#failures + 1];
    } finally {
      this.#isSending = false;
    }
    const backoffMs = Math.min(BACKOFF_MS.max, BACKOFF_MS.min * 2 ** (this.#failures - 1));
    const type = this.edits[0]?.operation.type ?? "";
    this.#schedule(this.#failures ? backoffMs : (DELAYS_MS[type] ?? 0));
    this.changed.emit();
  }

  /**
   * Rejects if they must be sent again. The server may answer only the first few.
   * @param {QueuedEdit[]} batch
   * @returns {Promise<OperationOutcome[]>}
   */
  async #outcomesOf(batch) {
    try {
      const answer = await Promise.race([this.#post(batch), sleep(ANSWER_TIMEOUT_MS)]);
      if (!answer) throw new NoResponse("");
      return answer.outcomes;
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof NoResponse) throw error;
      const { reason, message } = error;
      if (PASSING_REASONS.includes(reason)) throw error;
      // One that the server cannot read must not take the others with it.
      if (batch.length > 1) return this.#outcomesOf(batch.slice(0, 1));
      return batch.map(({ id }) => ({ type: "refused", id, reason, message }));
    }
  }

  #batch() {
    let size = 0;
    return this.edits.slice(0, MAX_OPERATIONS).filter(({ operation }, index) => {
      size += JSON.stringify(operation).length;
      return index === 0 || size <= MAX_BATCH_CHARS;
    });
  }

  /** @param {QueuedEdit[]} batch */
  #post(batch) {
    for (const edit of batch) this.#fresh.delete(edit);
    const body = { user: this.#user, operations: batch.map(({ operation }) => operation) };
    const keepalive = JSON.stringify(body).length <= MAX_KEEPALIVE_CHARS;
    return postForJson(`/studies/${this.#study}/edits/`, body, { keepalive });
  }

  /** @param {QueuedEdit} edit */
  #drop(edit) {
    this.edits = this.edits.filter((each) => each !== edit);
    unsentEdits.remove(edit.id);
  }
}
