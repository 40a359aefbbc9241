import { randomId } from "../lib/random-id.js";

/**
 * @typedef {object} UnsavedWork
 * @property {StepJson[]} steps
 * @property {number} revision of the saved study that the changes began from
 * @property {string} [title]
 */

/** @typedef {{line: StepJson[], shown: number}} Cursor a line from the root, and an index in it */

const BACKUP_KEY = "unsaved-study";

/** Keeps one study board's unsaved work and position in session and local storage. */
export class StudyStorage {
  #board;
  #user;

  /**
   * @param {string} board the address of the tree that the page came with
   * @param {string} user the id of whoever is logged in
   */
  constructor(board, user) {
    this.#board = board;
    this.#user = user;
  }

  /** @param {string} board */
  forBoard(board) {
    return new StudyStorage(board, this.#user);
  }

  /** @returns {UnsavedWork | null} this tab's unsaved work */
  loadWork() {
    return read(sessionStorage, `study:${this.#board}`);
  }

  /**
   * Returns the latest unsaved work of any tab, if it is for this board and user. Phones close tabs
   * with no warning.
   * @returns {UnsavedWork | null}
   */
  loadBackup() {
    const backup = read(localStorage, BACKUP_KEY);
    return backup?.board === this.#board && ["", this.#user].includes(backup.user) ? backup : null;
  }

  /**
   * @param {UnsavedWork} work
   * @returns {boolean} whether the tab had room for it
   */
  saveWork(work) {
    write(localStorage, BACKUP_KEY, { ...work, board: this.#board, user: this.#user });
    return write(sessionStorage, `study:${this.#board}`, work);
  }

  clearWork() {
    const work = this.loadWork();
    sessionStorage.removeItem(`study:${this.#board}`);
    const isBackup =
      work && JSON.stringify(work.steps) === JSON.stringify(this.loadBackup()?.steps);
    if (isBackup) localStorage.removeItem(BACKUP_KEY);
  }

  /** @returns {Cursor | null} where the tab left the board */
  loadCursor() {
    return read(sessionStorage, `study-place:${this.#board}`);
  }

  /** @param {Cursor} cursor */
  saveCursor(cursor) {
    write(sessionStorage, `study-place:${this.#board}`, cursor);
  }

  /** Returns the key for the next save. It stays the same, even after a reload, until cleared. */
  idempotencyKey() {
    const name = `study-save:${this.#board}`;
    const key = read(sessionStorage, name) ?? randomId(4);
    write(sessionStorage, name, key);
    return /** @type {string} */ (key);
  }

  clearIdempotencyKey() {
    sessionStorage.removeItem(`study-save:${this.#board}`);
  }
}

/**
 * @param {Storage} storage
 * @param {string} name
 */
function read(storage, name) {
  return JSON.parse(storage.getItem(name) ?? "null");
}

/**
 * @param {Storage} storage
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} whether there was room
 */
function write(storage, name, value) {
  try {
    storage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
