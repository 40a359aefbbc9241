import { find, findAll } from "../lib/dom.js";

/** @import { Node } from "./tree.js" */

const SETTLE_FOR = 200;

/** Keeps the address, and the links to pictures, on the position that is shown. */
export class Links {
  #query;
  /** @type {string[]} */
  #storedLine = [];
  #timer = 0;

  /** @param {string} query what the address needs besides the position */
  constructor(query) {
    this.#query = query;
  }

  /** @param {Node[]} line the main line as the server has it, along which links count moves */
  countAlong(line) {
    this.#storedLine = line.map((node) => node.text);
  }

  /** @param {Node[]} path */
  queryOf(path) {
    const texts = path.map((node) => node.text);
    const firstOther = texts.findIndex((text, index) => text !== this.#storedLine[index]);
    const shared = firstOther < 0 ? texts.length : firstOther;
    if (firstOther < 0 && shared === this.#storedLine.length) return this.#query;
    const line = texts.slice(shared).join(",");
    return [this.#query, `move=${shared - 1}`, line && `line=${line}`].filter(Boolean).join("&");
  }

  /** @param {Node[]} path */
  show(path) {
    const query = this.queryOf(path).replace(/^./, "?$&");
    const address = location.origin + location.pathname + query;
    /** @type {HTMLInputElement} */ (find("#link")).value = address;
    for (const link of findAll("a[data-picture]")) {
      link.setAttribute(
        "href",
        `${location.pathname.slice(0, -1)}.${link.dataset.picture}${query}`,
      );
    }
    for (const link of findAll("a[data-returns]")) {
      const next = encodeURIComponent(location.pathname + query);
      /** @type {HTMLAnchorElement} */ (link).search = `?next=${next}`;
    }
    // Safari allows only a few changes of address a second.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => history.replaceState(null, "", address), SETTLE_FOR);
  }
}
