import { randomId } from "../lib/random-id.js";
import { BACKUP_PREFIX, backupsOf, removeBackup } from "./backups.js";
import { hashOf } from "./hash.js";
import { read, write } from "./json-storage.js";

/** @import { Backup } from "./backups.js" */

/**
 * @typedef {object} UnsavedWork
 * @property {StepJson[]} steps
 * @property {string} [user] empty if a visitor or a guest made it
 * @property {string} [title]
 */

/** @typedef {{line: StepJson[], shown: number}} Cursor a line from the root, and an index in it */

/** Keeps one study board's unsaved work and position for this tab, and a backup of the work. */
export class StudyStorage {
  #board;
  #user;
  #isGuest;
  /** Each page has its own, since any number of tabs may be at work on one board. */
  #backupKey = newBackupKey();
  /** @type {Backup | undefined} holds the work that this page goes on with, until it has its own */
  #inherited;

  /**
   * @param {string} board the address of the tree that the page came with
   * @param {string} user the id of whoever is logged in
   * @param {boolean} isGuest a guest's work is anybody's here, so that it outlasts logging in
   */
  constructor(board, user, isGuest) {
    this.#board = board;
    this.#user = user;
    this.#isGuest = isGuest;
    const work = this.loadWork();
    if (!work) return;
    const steps = JSON.stringify(work.steps);
    const sameTitle = this.otherBackups().filter(({ title }) => title === work.title);
    this.#inherited = sameTitle.find((backup) => JSON.stringify(backup.steps) === steps);
  }

  /** @returns {UnsavedWork | null} this tab's unsaved work */
  loadWork() {
    const work = read(sessionStorage, `study:${this.#board}`);
    return work?.user && work.user !== this.#user ? null : work;
  }

  /** Returns the work that other tabs have on this board, or left on it. */
  otherBackups() {
    return backupsOf(this.#user).filter(
      ({ board, key }) => board === this.#board && key !== this.#backupKey,
    );
  }

  /**
   * @param {UnsavedWork} work
   * @returns {{inTab: boolean, inBackup: boolean}} where there was room for it
   */
  saveWork(work) {
    const owned = { ...work, user: this.#isGuest ? "" : this.#user };
    const backup = { ...owned, board: this.#board, at: Date.now() };
    const inBackup = write(localStorage, this.#backupKey, backup);
    if (inBackup) this.#dropInherited();
    return { inTab: write(sessionStorage, `study:${this.#board}`, owned), inBackup };
  }

  clearWork() {
    sessionStorage.removeItem(`study:${this.#board}`);
    localStorage.removeItem(this.#backupKey);
    this.#dropInherited();
  }

  /**
   * Leaves the tab's work as a backup, so that the tab can turn to other work.
   * @param {Backup} [next] the work that it turns to
   */
  setWorkAside(next) {
    sessionStorage.removeItem(`study:${this.#board}`);
    this.#backupKey = newBackupKey();
    this.#inherited = next;
  }

  /** Whether the work that the page found in the tab would survive being set aside. */
  get foundBackup() {
    return Boolean(this.#inherited);
  }

  #dropInherited() {
    if (this.#inherited) removeBackup(this.#inherited);
    this.#inherited = undefined;
  }

  /** @returns {Cursor | null} where the tab left the board */
  loadCursor() {
    return read(sessionStorage, `study-place:${this.#board}`);
  }

  /** @param {Cursor} cursor */
  saveCursor(cursor) {
    write(sessionStorage, `study-place:${this.#board}`, cursor);
  }

  /**
   * Returns the key for a save. It stays the same, even after a reload, until it is cleared or the
   * work changes. An old key would find the study of a lost answer, which lacks the later work.
   * @param {string} work
   */
  idempotencyKey(work) {
    const [name, digest] = [`study-save:${this.#board}`, hashOf(work)];
    const last = read(sessionStorage, name);
    const key = last?.digest === digest ? last.key : randomId(4);
    write(sessionStorage, name, { key, digest });
    return /** @type {string} */ (key);
  }

  clearIdempotencyKey() {
    sessionStorage.removeItem(`study-save:${this.#board}`);
  }
}

function newBackupKey() {
  return `${BACKUP_PREFIX}:${randomId(2)}`;
}
