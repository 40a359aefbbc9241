import { find, findAll, showLine } from "../lib/dom.js";

/** @import { Node } from "./tree.js" */

/** Ends an address that cannot hold its whole line, which the tab then remembers. */
export const RESUME = "#resume";

const SETTLE_MS = 200;
// Proxies refuse a request line of more than 8 kB.
const MAX_ADDRESS_LENGTH = 7500;
// Django follows no longer `next`.
const MAX_NEXT_LENGTH = 2048;

/** @type {Record<Shape, string>} */
const SHAPES = { triangle: "TR", square: "SQ", circle: "CR", cross: "MA" };

/** Keeps the address, the pictures and the ways back from logging in on the position that is shown. */
export class Links {
  #query;
  #stored;
  #timer = 0;

  /**
   * @param {string} query what the address needs besides the position
   * @param {() => Node} stored the root of the tree as the server has it, from which links count
   */
  constructor(query, stored) {
    this.#query = query;
    this.#stored = stored;
  }

  /** @param {Node} node */
  show(node) {
    const [path, line] = [node.path(), node.line()];
    const query = this.#queryOf(path);
    const address = location.pathname + query;
    const resuming = location.pathname + searchOf([this.#query]) + RESUME;
    const fits = address.length <= MAX_ADDRESS_LENGTH;
    showSharing(fits ? query : null);
    // An address ends at the position, so it would lose new moves that come after it.
    const goesOn = line.length > Math.max(path.length, this.#stored().along(line).length);
    const next = goesOn ? address + RESUME : address;
    showWaysBack(next.length <= MAX_NEXT_LENGTH ? next : resuming);
    // Safari allows only a few changes of address a second.
    clearTimeout(this.#timer);
    const shown = fits ? address : resuming;
    this.#timer = setTimeout(() => history.replaceState(null, "", shown), SETTLE_MS);
  }

  /**
   * As games/history/places.py reads it.
   * @param {Node[]} path
   */
  #queryOf(path) {
    const mainLine = this.#stored().line();
    const firstOther = path.findIndex((node, index) => node.text !== mainLine[index]?.text);
    const shared = firstOther < 0 ? path.length : firstOther;
    const line = path.slice(shared).map((node) => node.text);
    const isEnd = !line.length && shared === mainLine.length;
    const marks = marksOf(path.at(-1));
    const storedMarks = marksOf(this.#stored().along(path)[path.length - 1]);
    return searchOf([
      this.#query,
      !isEnd && `move=${shared - 1}`,
      line.length > 0 && `line=${line.join(",")}`,
      marks !== storedMarks && `marks=${marks}`,
    ]);
  }
}

/** @param {string | null} query null if it is too long for a link */
function showSharing(query) {
  const { origin, pathname } = location;
  const field = /** @type {HTMLInputElement} */ (find("#link"));
  field.value = query === null ? "" : origin + pathname + query;
  const why = gettext("This line is too long for a link. Save it as a study's main line.");
  showLine(find("#no-link"), query === null ? why : "");
  for (const control of findAll("a[data-picture], #copy")) control.hidden = query === null;
  for (const link of findAll("a[data-picture]")) {
    link.setAttribute("href", `${pathname.slice(0, -1)}.${link.dataset.picture}${query ?? ""}`);
  }
}

/** @param {string} next where logging in, signing up and changing a setting come back to */
function showWaysBack(next) {
  for (const link of findAll("a[href^='/accounts/']")) {
    const { pathname } = /** @type {HTMLAnchorElement} */ (link);
    link.setAttribute("href", `${pathname}?next=${encodeURIComponent(next)}`);
  }
  for (const field of findAll("input[name=next]")) field.setAttribute("value", next);
}

/** @param {(string | false)[]} parts */
function searchOf(parts) {
  return parts.filter(Boolean).join("&").replace(/^./, "?$&");
}

/** @param {Node | undefined} node */
function marksOf(node) {
  const texts = (node?.step.marks ?? []).map((mark) => {
    if ("shape" in mark) return SHAPES[mark.shape] + mark.point;
    // A label's own commas are escaped twice, to tell them from those between marks.
    const label = mark.label.replace(/[%,]/g, encodeURIComponent);
    return `LB${mark.point}${new URLSearchParams({ "": label }).toString().slice(1)}`;
  });
  return texts.join(",");
}
