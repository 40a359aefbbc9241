import { html } from "../lib/dom.js";
import { markedNick } from "../lib/format.js";

/** Repeats the newest chat line where it can be seen, until the chat itself comes into view. */
export class UnreadBanner {
  #button;
  isLogInView = false;

  /**
   * @param {HTMLElement} button
   * @param {HTMLElement} log
   * @param {() => void} onSeen called when the log comes into view
   */
  constructor(button, log, onSeen) {
    this.#button = button;
    button.addEventListener("click", () => {
      log.scrollIntoView({ block: "center" });
      log.scrollTop = log.scrollHeight;
      log.focus({ preventScroll: true });
    });
    /** @param {IntersectionObserverEntry[]} entries */
    const onIntersection = (entries) => {
      this.isLogInView = (entries.at(-1)?.intersectionRatio ?? 0) >= 0.9;
      if (!this.isLogInView) return;
      button.hidden = true;
      onSeen();
    };
    new IntersectionObserver(onIntersection, { threshold: 0.9 }).observe(log);
  }

  /** @param {ChatLine} line */
  show({ id, nick, bot, text }) {
    if (this.isLogInView) return;
    this.#button.replaceChildren(html("b", {}, markedNick(nick, bot)), " ", html("bdi", {}, text));
    this.#button.dataset.line = `${id}`;
    this.#button.hidden = false;
  }

  /**
   * Hides the banner if it shows the line with this id, which a moderator has removed.
   * @param {number} id
   */
  hideLine(id) {
    if (this.#button.dataset.line === `${id}`) this.#button.hidden = true;
  }
}
