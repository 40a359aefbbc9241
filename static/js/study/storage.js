/**
 * @typedef {object} Work
 * @property {StepJson[]} steps
 * @property {number} revision of the saved study that the changes began from
 * @property {string} [title]
 */

/** @typedef {{line: StepJson[], shown: number}} Place a line from the root, and an index in it */

const SPARE = "unsaved-study";

/** What the browser remembers of one study board. */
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

  /** @returns {Work | null} this tab's unsaved work */
  work() {
    return read(sessionStorage, `study:${this.#board}`);
  }

  /**
   * The latest unsaved work of any tab, if it is on this board. Phones close tabs with no warning.
   * @returns {Work | null}
   */
  spareWork() {
    const spare = read(localStorage, SPARE);
    return spare?.board === this.#board && ["", this.#user].includes(spare.user) ? spare : null;
  }

  /**
   * @param {Work} work
   * @returns {boolean} whether the tab had room for it
   */
  keepWork(work) {
    write(localStorage, SPARE, { ...work, board: this.#board, user: this.#user });
    return write(sessionStorage, `study:${this.#board}`, work);
  }

  dropWork() {
    const work = this.work();
    sessionStorage.removeItem(`study:${this.#board}`);
    const isSpare = work && JSON.stringify(work.steps) === JSON.stringify(this.spareWork()?.steps);
    if (isSpare) localStorage.removeItem(SPARE);
  }

  /** @returns {Place | null} where the tab left the board */
  place() {
    return read(sessionStorage, `study-place:${this.#board}`);
  }

  /** @param {Place} place */
  keepPlace(place) {
    write(sessionStorage, `study-place:${this.#board}`, place);
  }

  /** The idempotency key of a save. It stays the same, also through a reload, until it is dropped. */
  saveKey() {
    const name = `study-save:${this.#board}`;
    const key = read(sessionStorage, name) ?? randomKey();
    write(sessionStorage, name, key);
    return /** @type {string} */ (key);
  }

  dropSaveKey() {
    sessionStorage.removeItem(`study-save:${this.#board}`);
  }
}

/** Not `crypto.randomUUID`, which plain HTTP lacks. */
function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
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
