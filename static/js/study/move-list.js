import { find, html, onClick } from "../lib/dom.js";
import { labelOf } from "./labels.js";
import { isTurn } from "./tree.js";

/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{nodes: TreeNode[], depth: number, element?: HTMLElement}} Row */

const MAX_INDENT_LEVELS = 6;
// It fills whole lines, whether one move or six fit on each.
const MAX_ROW_LENGTH = 120;
const MAX_MOVES_LISTED = 1500;

/**
 * The moves in reading order. A variation is indented under the move that it replaces. A large tree
 * has only the rows near the shown move, and an edit replaces only the rows that it changes.
 */
export class MoveList {
  #element = find("#moves");
  #state;
  /** @type {WeakMap<TreeNode, HTMLElement>} */
  #buttons = new WeakMap();
  /** @type {Map<TreeNode | undefined, Row>} those that are listed, by their first node */
  #rows = new Map();
  /** @type {HTMLElement | undefined} */
  #current;
  #isOutdated = true;

  /** @param {StudyState} state */
  constructor(state) {
    this.#state = state;
    onClick("#remove", () => state.remove());
    onClick("#promote", () => state.makeMainLine());
    onClick("#back-to-main", () => state.select(state.node.fork() ?? state.node));
    state.edited.listen(() => {
      this.#isOutdated = true;
    });
    state.annotated.listen((node) => {
      const button = this.#buttons.get(node);
      if (button) button.className = classesOf(node);
    });
    state.watch(() => this.#draw(state.node));
  }

  /** @param {TreeNode} node */
  #draw(node) {
    const hadFocus = this.#current === document.activeElement;
    const isListed = this.#buttons.get(node.parent ? node : (node.shownChildren[0] ?? node));
    if (this.#isOutdated || (this.#rows.size && !isListed?.isConnected)) this.#list(node);
    for (const id of ["#back-to-main", "#promote"]) {
      find(id).setAttribute("aria-disabled", `${!node.fork()}`);
    }
    find("#remove").setAttribute("aria-disabled", `${!node.parent}`);
    const button = this.#buttons.get(node);
    if (hadFocus) button?.focus({ preventScroll: true });
    if (button === this.#current) return;
    if (this.#current) Object.assign(this.#current, { ariaCurrent: null, tabIndex: -1 });
    this.#current = button;
    if (!button) return;
    Object.assign(button, { ariaCurrent: "step", tabIndex: 0 });
    // scrollIntoView would move the whole page too, and take the board off a phone's screen.
    this.#element.scrollTop = button.offsetTop - this.#element.clientHeight / 2;
  }

  /** @param {TreeNode} shown */
  #list(shown) {
    this.#isOutdated = false;
    const all = rowsOf(this.#state.root);
    const [start, end] = rangeAround(all, shown);
    const rows = all.slice(start, end).map((row) => this.#reused(row) ?? this.#rendered(row));
    this.#rows = new Map(rows.map((row) => [row.nodes[0], row]));
    const elements = [
      this.#moreButton(all[start - 1]?.nodes.at(-1)),
      ...rows.map((row) => row.element),
      this.#moreButton(all[end]?.nodes[0]),
    ].filter((each) => each !== undefined);
    const wanted = new Set(/** @type {Element[]} */ (elements));
    for (const old of [...this.#element.children]) if (!wanted.has(old)) old.remove();
    for (const [index, element] of elements.entries()) {
      const there = this.#element.children[index] ?? null;
      if (there !== element) this.#element.insertBefore(element, there);
    }
  }

  /** @param {Row} row */
  #reused({ nodes, depth }) {
    const old = this.#rows.get(nodes[0]);
    const isSame = old?.depth === depth && old.nodes.length === nodes.length;
    return isSame && old.nodes.every((node, index) => node === nodes[index]) ? old : undefined;
  }

  /** @param {Row} row */
  #rendered(row) {
    const buttons = row.nodes.map((node) => this.#buttons.get(node) ?? this.#createButton(node));
    const element = html("div", { className: row.depth ? "variation" : "" }, ...buttons);
    element.style.setProperty("--depth", `${Math.min(row.depth, MAX_INDENT_LEVELS)}`);
    return { ...row, element };
  }

  /** @param {TreeNode | undefined} node the nearest that is not listed */
  #moreButton(node) {
    const onclick = () => node && this.#state.select(node);
    return node && html("button", { className: "more", onclick }, gettext("More moves"));
  }

  /** @param {TreeNode} node */
  #createButton(node) {
    const { step } = node;
    const number = isTurn(step) ? [html("small", {}, `${node.number}`)] : [];
    const properties = { className: classesOf(node), tabIndex: -1 };
    const button = html("button", properties, ...number, " ", labelOf(step));
    button.addEventListener("click", () => this.#state.select(node));
    this.#buttons.set(node, button);
    return button;
  }
}

/** @param {TreeNode} root */
function rowsOf(root) {
  /** @type {Row[]} */
  const rows = [];
  const stack = [{ node: root.shownChildren[0], depth: 0 }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { depth } = next;
    const nodes = [];
    for (let { node } = next; node; node = node.shownChildren[0]) {
      nodes.push(node);
      const siblings = node.parent?.children.length === 1 ? [] : (node.parent?.shownChildren ?? []);
      const others = siblings[0] === node ? siblings.slice(1) : [];
      if (!others.length && nodes.length < MAX_ROW_LENGTH) continue;
      stack.push({ node: node.shownChildren[0], depth });
      stack.push(...others.reverse().map((other) => ({ node: other, depth: depth + 1 })));
      break;
    }
    if (nodes.length) rows.push({ nodes, depth });
  }
  return rows;
}

/**
 * Returns the first index of the rows to list, and the index after their last.
 * @param {Row[]} rows
 * @param {TreeNode} shown
 * @returns {[number, number]}
 */
function rangeAround(rows, shown) {
  const found = rows.findIndex(({ nodes }) => nodes.includes(shown));
  let [start, end, count] = [Math.max(0, found), Math.max(0, found), 0];
  while (count < MAX_MOVES_LISTED && end - start < rows.length) {
    if (end < rows.length) count += rows[end++]?.nodes.length ?? 0;
    if (start > 0) count += rows[--start]?.nodes.length ?? 0;
  }
  return [start, end];
}

/** @param {TreeNode} node */
function classesOf(node) {
  const { step } = node;
  const styles = [
    isTurn(step) ? step.colour : "aside",
    node.captures && "captures",
    step.comment && "commented",
    (node.isPrivate || node.layer.isVariation) && "unplayed",
    node.isRight && "right",
  ];
  return styles.filter(Boolean).join(" ");
}
