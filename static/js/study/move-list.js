import { find, html, onClick } from "../lib/dom.js";
import { formatPoint } from "../lib/format.js";
import { isTurn } from "./tree.js";

/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

const MAX_INDENT_LEVELS = 6;

/** The moves in reading order. A variation is indented under the move that it replaces. */
export class MoveList {
  #element = find("#moves");
  #state;
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {StudyState} state */
  constructor(state) {
    this.#state = state;
    onClick("#remove", () => state.remove());
    onClick("#promote", () => state.makeMainLine());
    onClick("#back-to-main", () => state.select(state.node.fork() ?? state.node));
    state.edited.listen(() => this.#rebuild());
    state.annotated.listen((node) => {
      this.#buttons.get(node)?.classList.toggle("commented", Boolean(node.step.comment));
    });
    this.#rebuild();
    state.watch(() => this.#setCurrent(state.node));
  }

  #rebuild() {
    this.#buttons.clear();
    const rows = document.createDocumentFragment();
    /** @type {{node: TreeNode | undefined, depth: number}[]} */
    const stack = [{ node: this.#state.root.children[0], depth: 0 }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const row = html("div", { className: next.depth ? "variation" : "" });
      row.style.setProperty("--depth", `${Math.min(next.depth, MAX_INDENT_LEVELS)}`);
      for (let { node } = next; node; node = node.children[0]) {
        row.append(this.#createButton(node));
        const [first, ...others] = node.parent?.children ?? [];
        if (node !== first || !others.length) continue;
        const { depth } = next;
        stack.push({ node: node.children[0], depth });
        stack.push(...others.reverse().map((other) => ({ node: other, depth: depth + 1 })));
        break;
      }
      if (row.firstChild) rows.append(row);
    }
    this.#element.replaceChildren(rows);
  }

  /** @param {TreeNode} node */
  #setCurrent(node) {
    for (const id of ["#back-to-main", "#promote"]) {
      find(id).setAttribute("aria-disabled", `${!node.fork()}`);
    }
    find("#remove").setAttribute("aria-disabled", `${!node.parent}`);
    const button = this.#buttons.get(node);
    if (button === this.#current) return;
    const hadFocus = this.#current === document.activeElement;
    if (this.#current) Object.assign(this.#current, { ariaCurrent: null, tabIndex: -1 });
    this.#current = button;
    if (!button) return;
    Object.assign(button, { ariaCurrent: "step", tabIndex: 0 });
    if (hadFocus) button.focus({ preventScroll: true });
    // scrollIntoView would move the whole page too, and take the board off a phone's screen.
    this.#element.scrollTop = button.offsetTop - this.#element.clientHeight / 2;
  }

  /** @param {TreeNode} node */
  #createButton(node) {
    const { step } = node;
    const styles = [isTurn(step) ? step.colour : "aside", node.captures && "captures"];
    const className = [...styles, step.comment && "commented"].filter(Boolean).join(" ");
    const number = isTurn(step) ? [html("small", {}, `${node.number}`)] : [];
    const button = html("button", { className, tabIndex: -1 }, ...number, " ", labelOf(step));
    button.addEventListener("click", () => this.#state.select(node));
    this.#buttons.set(node, button);
    return button;
  }
}

/** @param {StepJson} step */
function labelOf(step) {
  if (step.kind === "set-up") return gettext("Set-up");
  if (step.kind !== "move") return step.kind ? "STOP" : "…";
  return formatPoint(step.dot);
}
