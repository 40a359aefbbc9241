import { pointsIn } from "../lib/notation.js";
import { Node, textOf } from "./tree.js";
import { UndoStack } from "./undo.js";

/** @import { Explorer } from "./explorer.js" */

/** @typedef {{point: Point, content: Colour | "empty"} | {to_move: Colour}} SetUpChange */

/** Every change to a study's tree goes through here, so that each can be undone. */
export class Editor {
  undoStack = new UndoStack();
  /** @type {Set<SetUpChange>} sent to the server, or waiting to be */
  pendingSetUp = new Set();

  #explorer;
  #edited;

  /**
   * @param {Explorer} explorer
   * @param {(isNote: boolean) => void} edited is told if only a comment or marks have changed
   */
  constructor(explorer, edited) {
    this.#explorer = explorer;
    this.#edited = edited;
    explorer.follow = (from, step) => {
      return this.#record(from, () => from.follow(step)) ?? from.follow(step);
    };
  }

  undo() {
    this.#jump(() => this.undoStack.undo());
  }

  redo() {
    this.#jump(() => this.undoStack.redo());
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

  /** @param {StepJson[]} steps take the place of the whole tree's */
  replaceTree(steps) {
    this.#edit((node) => {
      const path = node.path();
      const [root = node] = path;
      Object.assign(root, { step: steps[0], children: [] });
      const nodes = [root];
      for (const step of steps.slice(1)) nodes.push(new Node(step, nodes[step.parent] ?? root));
      return root.along(path).at(-1) ?? root;
    });
  }

  /**
   * @param {Node} node
   * @param {string} text
   * @param {object} sitting what is typed at one sitting is undone together
   */
  comment(node, text, sitting) {
    this.#note(node, { comment: text || undefined }, sitting);
  }

  /** @param {(marks: StepMark[]) => StepMark[]} change gives its argument back to change nothing */
  mark(change) {
    this.#explorer.enqueue((node) => {
      const before = node.step.marks ?? [];
      const marks = change(before);
      if (marks !== before) this.#note(node, { marks: marks.length ? marks : undefined });
      return node;
    });
  }

  /**
   * A set-up that nothing follows grows by the change. Anywhere else, a new one begins.
   * @param {SetUpChange} change
   */
  setUp(change) {
    const explorer = this.#explorer;
    this.pendingSetUp.add(change);
    explorer.enqueue(async (node) => {
      const grown = node.step.kind === "set-up" && !node.children.length ? node.step : null;
      const base = (grown && node.parent) || node;
      const question = { set_up: setUpWith(change, grown, node.step.to_move) };
      /** @type {Ruling & {step: StepJson}} */
      const ruling = await explorer
        .ask("/studies/judge/", question, base)
        .finally(() => this.pendingSetUp.delete(change));
      if (textOf(ruling.step) === (grown ? node.text : "-")) return node;
      const place = () => (grown ? replace(node, ruling.step) : new Node(ruling.step, node));
      const reached = this.#record(node, place) ?? node;
      explorer.keepRuling(reached, ruling);
      return reached;
    });
  }

  /**
   * @param {Node} node gets a new step, so that the old one can be put back
   * @param {Pick<StepJson, "comment" | "marks">} notes
   * @param {object} [sitting]
   */
  #note(node, notes, sitting) {
    const amend = () => Object.assign(node, { step: { ...node.step, ...notes } });
    this.undoStack.record(node, amend, sitting);
    this.#edited(true);
  }

  /** @param {(node: Node) => Node} change gives the node to show */
  #edit(change) {
    this.#explorer.enqueue((node) => this.#record(node, () => change(node)) ?? node);
  }

  /**
   * @param {Node} node
   * @param {() => Node} change
   */
  #record(node, change) {
    const shown = this.undoStack.record(node, change);
    if (shown) this.#edited(false);
    return shown;
  }

  /** @param {() => Node | undefined} restore */
  #jump(restore) {
    this.#explorer.enqueue((node) => {
      const shown = restore();
      if (!shown) return node;
      this.#edited(false);
      this.#explorer.show(shown);
      return shown;
    });
  }
}

/**
 * Puts another step in the place of a last one, with its comment and marks.
 * @param {Node} node
 * @param {StepJson} step
 */
function replace(node, step) {
  const { comment, marks } = node.step;
  const parent = node.parent ?? node;
  const place = parent.children.indexOf(node);
  node.remove();
  if (!step.kind && !comment && !marks) return parent;
  const successor = new Node({ ...step, comment, marks }, parent);
  successor.remove();
  parent.children.splice(place, 0, successor);
  return successor;
}

/**
 * @param {SetUpChange} change
 * @param {SetUpDetails | null} earlier
 * @param {Colour} to_move
 */
function setUpWith(change, earlier, to_move) {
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
