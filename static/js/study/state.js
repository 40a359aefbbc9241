import { pointsIn } from "../lib/notation.js";
import { TreeNode, textOf } from "./tree.js";
import { UndoStack } from "./undo.js";

/** @import { Explorer } from "./explorer.js" */

/** @typedef {{point: Point, content: Colour | "empty"} | {to_move: Colour}} SetUpChange */

/** Makes every change to a study's tree, and records it so that it can be undone. */
export class Editor {
  undoStack = new UndoStack();
  /** @type {Set<SetUpChange>} sent to the server, or waiting to be */
  pendingSetUp = new Set();

  #explorer;
  #onEdit;

  /**
   * @param {Explorer} explorer
   * @param {(isAnnotation: boolean) => void} onEdit gets true if only a comment or marks changed
   */
  constructor(explorer, onEdit) {
    this.#explorer = explorer;
    this.#onEdit = onEdit;
    explorer.addStep = (from, step) => {
      return this.#record(from, () => from.findOrAddChild(step)) ?? from.findOrAddChild(step);
    };
  }

  undo() {
    this.#applyHistory(() => this.undoStack.undo());
  }

  redo() {
    this.#applyHistory(() => this.undoStack.redo());
  }

  remove() {
    this.#edit((node) => {
      node.remove();
      return node.parent ?? node;
    });
  }

  makeMainLine() {
    this.#edit((node) => {
      node.makeMainLine();
      return node;
    });
  }

  /**
   * Replaces the whole tree with these steps.
   * @param {StepJson[]} steps
   */
  replaceTree(steps) {
    this.#edit((node) => {
      const path = node.path();
      const [root = node] = path;
      Object.assign(root, { step: steps[0], children: [] });
      const nodes = [root];
      for (const step of steps.slice(1)) nodes.push(new TreeNode(step, nodes[step.parent] ?? root));
      return root.matchLine(path).at(-1) ?? root;
    });
  }

  /**
   * @param {TreeNode} node
   * @param {string} text
   * @param {object} editSession edits with the same token are undone together
   */
  comment(node, text, editSession) {
    this.#annotate(node, { comment: text || undefined }, editSession);
  }

  /**
   * Replaces the shown position's marks with what `change` returns, unless that is its argument.
   * @param {(marks: StepMark[]) => StepMark[]} change
   */
  mark(change) {
    this.#explorer.enqueue((node) => {
      const before = node.step.marks ?? [];
      const marks = change(before);
      if (marks !== before) this.#annotate(node, { marks: marks.length ? marks : undefined });
      return node;
    });
  }

  /**
   * Applies a set-up change. It extends the shown set-up if nothing follows that, and otherwise
   * adds a new set-up step.
   * @param {SetUpChange} change
   */
  setUp(change) {
    const explorer = this.#explorer;
    this.pendingSetUp.add(change);
    explorer.enqueue(async (node) => {
      const extended = node.step.kind === "set-up" && !node.children.length ? node.step : null;
      const base = (extended && node.parent) || node;
      const body = { set_up: mergeSetUp(change, extended, node.step.to_move) };
      /** @type {Ruling & {step: StepJson}} */
      const ruling = await explorer
        .request("/studies/judge/", body, base)
        .finally(() => this.pendingSetUp.delete(change));
      if (textOf(ruling.step) === (extended ? node.text : "-")) return node;
      const insert = () =>
        extended ? replaceLeaf(node, ruling.step) : new TreeNode(ruling.step, node);
      const result = this.#record(node, insert) ?? node;
      explorer.cacheRuling(result, ruling);
      return result;
    });
  }

  /**
   * Sets a node's comment or marks, on a copy of its step so that undo can restore the old one.
   * @param {TreeNode} node
   * @param {Pick<StepJson, "comment" | "marks">} annotations
   * @param {object} [editSession]
   */
  #annotate(node, annotations, editSession) {
    const amend = () => Object.assign(node, { step: { ...node.step, ...annotations } });
    this.undoStack.record(node, amend, editSession);
    this.#onEdit(true);
  }

  /**
   * Queues an undoable change, which returns the node to show.
   * @param {(node: TreeNode) => TreeNode} change
   */
  #edit(change) {
    this.#explorer.enqueue((node) => this.#record(node, () => change(node)) ?? node);
  }

  /**
   * @param {TreeNode} node
   * @param {() => TreeNode} change
   */
  #record(node, change) {
    const shown = this.undoStack.record(node, change);
    if (shown) this.#onEdit(false);
    return shown;
  }

  /** @param {() => TreeNode | undefined} restore */
  #applyHistory(restore) {
    this.#explorer.enqueue((node) => {
      const shown = restore();
      if (!shown) return node;
      this.#onEdit(false);
      this.#explorer.show(shown);
      return shown;
    });
  }
}

/**
 * Replaces a leaf's step, keeping its comment and marks. Returns the node to show.
 * @param {TreeNode} node
 * @param {StepJson} step
 */
function replaceLeaf(node, step) {
  const { comment, marks } = node.step;
  const parent = node.parent ?? node;
  const index = parent.children.indexOf(node);
  node.remove();
  if (!step.kind && !comment && !marks) return parent;
  const successor = new TreeNode({ ...step, comment, marks }, parent);
  successor.remove();
  parent.children.splice(index, 0, successor);
  return successor;
}

/**
 * @param {SetUpChange} change
 * @param {SetUpDetails | null} earlier
 * @param {Colour} to_move
 */
function mergeSetUp(change, earlier, to_move) {
  /** @param {Colour | "empty"} content */
  const pointsOf = (content) => {
    const points = pointsIn(earlier?.[content] ?? "");
    if (!("point" in change)) return points.join("");
    const others = points.filter((point) => point !== change.point).join("");
    return content === change.content ? others + change.point : others;
  };
  const dots = { blue: pointsOf("blue"), red: pointsOf("red"), empty: pointsOf("empty") };
  return { ...dots, to_move: "to_move" in change ? change.to_move : to_move };
}
