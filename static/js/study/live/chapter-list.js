import { find, html, setContent, setText } from "../../lib/dom.js";

/** The study's chapters. Each is a page of its own, since its board may have another size. */
export class ChapterList {
  /** @type {ChapterSummary[]} */
  #chapters = [];
  #data;

  /** @param {ChapterData} data */
  constructor(data) {
    this.#data = data;
  }

  /** The one that this page shows, unless it has been deleted. */
  get shown() {
    return this.#chapters.find(({ id }) => id === this.#data.chapter);
  }

  /** Whether the study is gone, or closed to the reader. */
  get isEmpty() {
    return this.#chapters.length === 0;
  }

  get next() {
    const later = this.#chapters.slice(
      this.#chapters.findIndex(({ id }) => id === this.#data.chapter) + 1,
    );
    return later.find((each) => !each.is_closed);
  }

  /** @param {string} id of a chapter, which the reader may open */
  has(id) {
    return this.#chapters.some((each) => each.id === id && !each.is_closed);
  }

  /** @param {string} id */
  urlOf(id) {
    return `/studies/${this.#data.study}/?chapter=${id}`;
  }

  /** @param {StudyOverview} overview */
  show({ title, chapters }) {
    this.#chapters = chapters;
    setText(find("#study-name"), title);
    const list = find("#chapters ol");
    const rows = chapters.map((chapter) => html("li", {}, ...this.#partsOf(chapter)));
    const current = setContent(list, rows) && list.querySelector("[aria-current]");
    if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }

  /** @param {ChapterSummary} chapter */
  #partsOf({ id, title, exercise, is_live, is_closed }) {
    if (is_closed) return [html("span", {}, gettext("Your game. It opens when the game ends."))];
    const link = html("a", { href: this.urlOf(id), className: "truncate", title }, title);
    if (id === this.#data.chapter) link.setAttribute("aria-current", "page");
    const tags = [
      exercise && gettext("exercise"),
      is_live && pgettext("a game that is being played", "live"),
    ];
    return [
      link,
      ...tags.flatMap((text) => (text ? html("small", { className: "tag" }, text) : [])),
    ];
  }
}
