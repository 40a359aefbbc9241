// What a study's pages leave in the browser. Each item has a name of its own, so tabs cannot
// overwrite each other's.

import { read, write } from "../json-storage.js";

/** @typedef {{id: string, study: string, user: number, at: number}} Item */

let lastTime = 0;

/** @template {Item} T */
export class StoredItems {
  #prefix;

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `${kind}:`;
  }

  /**
   * Returns a user's items, oldest first.
   * @param {number | null} user
   * @param {string} [study]
   * @returns {T[]}
   */
  of(user, study) {
    return Object.keys(localStorage)
      .filter((name) => name.startsWith(this.#prefix))
      .map((name) => read(localStorage, name))
      .filter((item) => item?.user === user && item.study === (study ?? item.study))
      .sort((one, other) => one.at - other.at);
  }

  /**
   * Tells whether there was room.
   * @param {T} item
   */
  put(item) {
    return write(localStorage, this.#prefix + item.id, item);
  }

  /** @param {string} id */
  remove(id) {
    localStorage.removeItem(this.#prefix + id);
  }
}

/** The time, but never the same twice, so that it orders a page's items. */
export function nextTime() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime;
}
