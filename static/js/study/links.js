import { findAll } from "../lib/dom.js";

/** @import { BoardData } from "./initial-node.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/** Ends a URL that cannot hold its whole line, so the page restores the line from storage. */
export const RESUME_HASH = "#resume";

const URL_DEBOUNCE_MS = 200;
// Proxies refuse a request line of more than 8 kB.
const MAX_URL_CHARS = 7500;
// Django follows no longer `next`.
const MAX_NEXT_CHARS = 2048;

/** @type {Record<Shape, string>} */
const SGF_SHAPES = { triangle: "TR", square: "SQ", circle: "CR", cross: "MA" };

/**
 * Keeps the page's URL, the link to share and the `next` URLs pointing at the shown position.
 * @param {StudyState} state
 * @param {BoardData} data
 * @param {() => boolean} keepsAddress
 */
export function bindLinks(state, data, keepsAddress = () => false) {
  let timer = 0;
  state.watch(() => {
    const { path, line, storedRoot } = state;
    const storedLine = storedRoot.matchLine(line);
    const storedNode = storedLine[path.length - 1];
    const marks = marksOf(state.marks);
    const ownMarks = marks !== marksOf(storedNode?.step.marks) && `marks=${marks}`;
    const query = searchOf([data.query, ...positionParts(state, data), ownMarks]);
    const boardUrl = location.pathname + searchOf([data.query]);
    // The address stays a study's own, for as long as the page shows what that opens.
    const isDefault =
      storedNode === storedRoot.line().at(-1) && !storedNode?.isPrivate && !ownMarks;
    const url = isDefault || keepsAddress() ? boardUrl : location.pathname + query;
    updateShareLink(location.pathname.length + query.length <= MAX_URL_CHARS ? query : null);
    // An address ends at the position, so it would lose new moves that come after it.
    const hasLaterMoves = line.length > Math.max(path.length, storedLine.length);
    const next = hasLaterMoves ? url + RESUME_HASH : url;
    updateNextUrls(next.length <= MAX_NEXT_CHARS ? next : boardUrl + RESUME_HASH);
    // Safari allows only a few changes of address a second.
    clearTimeout(timer);
    const shown = url.length <= MAX_URL_CHARS ? url : boardUrl + RESUME_HASH;
    if (location.origin + shown === location.href) return;
    timer = setTimeout(() => history.replaceState(null, "", shown), URL_DEBOUNCE_MS);
  });
}

/**
 * Returns the query of a link to a node of a study, or nothing if that is the study's end.
 * @param {TreeNode} node
 */
export function positionQuery(node) {
  const [root, ...path] = node.path();
  const query = searchOf(["move=0", path.length > 0 && `line=${path.map(({ text }) => text)}`]);
  return root?.line().at(-1) === node || query.length > MAX_URL_CHARS ? "" : query;
}

/**
 * Returns the query's parts that name the shown position, as kropki/position_links.py reads them.
 * A link cannot count along a main line that can be edited.
 * @param {StudyState} state
 * @param {BoardData} data
 */
function positionParts({ path, storedRoot }, { can_change }) {
  const mainLine = can_change ? path.slice(0, 1) : storedRoot.line();
  const firstOther = path.findIndex((node, index) => node.text !== mainLine[index]?.text);
  const shared = firstOther < 0 ? path.length : firstOther;
  const line = path.slice(shared).map((node) => node.text);
  const isEnd = !can_change && !line.length && shared === mainLine.length;
  return [!isEnd && `move=${shared - 1}`, line.length > 0 && `line=${line.join(",")}`];
}

/**
 * Updates the link in the Share dialog, which derives its pictures and its embed from it.
 * @param {string | null} query null if it is too long
 */
function updateShareLink(query) {
  for (const field of /** @type {HTMLInputElement[]} */ (findAll("#link"))) {
    field.value = query === null ? "" : location.origin + location.pathname + query;
    field.dispatchEvent(new Event("change"));
  }
}

/**
 * Sets the URL to which logging in, signing up and changing a setting return.
 * @param {string} next
 */
function updateNextUrls(next) {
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

/**
 * Returns a position's marks as the value of a query's parameter.
 * @param {StepMark[]} marks
 */
export function marksOf(marks = []) {
  const texts = marks.map((mark) => {
    if ("shape" in mark) return SGF_SHAPES[mark.shape] + mark.point;
    if ("to" in mark) return `AR${mark.point}${mark.to}`;
    // A label's own commas are escaped twice, to tell them from those between marks.
    const label = mark.label.replace(/[%,]/g, encodeURIComponent);
    return `LB${mark.point}${new URLSearchParams({ "": label }).toString().slice(1)}`;
  });
  return texts.join(",");
}
