import { find, setContent } from "../lib/dom.js";
import { countTable } from "../play/score-table.js";

/** @import { LiveGame } from "./live-game.js" */

const STORAGE_KEY = "hides-live-count";

/** The pools and the count as they stand, which the server sends after each move while wanted. */
export class LiveCountBox {
  #root;
  #game;
  #checkbox;
  /** @type {Count | undefined} */
  #latest;

  /**
   * @param {HTMLElement} root
   * @param {LiveGame} game
   */
  constructor(root, game) {
    this.#root = root;
    this.#game = game;
    this.#checkbox = /** @type {HTMLInputElement} */ (find("input", root));
    this.#checkbox.checked = !localStorage.getItem(STORAGE_KEY);
    this.#checkbox.addEventListener("change", () => {
      localStorage.setItem(STORAGE_KEY, this.#checkbox.checked ? "" : "yes");
      this.#latest = undefined;
      this.subscribe();
      game.onChange();
    });
  }

  /** The count to show on the board. The last one stays until the next comes, or it would blink. */
  get count() {
    return this.#checkbox.checked && !this.#game.end ? this.#latest : undefined;
  }

  subscribe() {
    const on = this.#checkbox.checked;
    this.#game.connection.send({ type: "follow-count", id: "follow-count", on });
  }

  /** @param {import("./live-game.js").TableMessage} message */
  receive(message) {
    if (message.type === "count") this.#latest = message.count;
  }

  draw() {
    this.#root.hidden = Boolean(this.#game.end);
    setContent(find("div", this.#root), this.count ? countTable(this.count).slice(0, 1) : []);
  }
}
