import { pointsIn } from "../lib/notation.js";
import { Explorer } from "./explorer.js";
import { Signal } from "./signal.js";
import { isTurn, nodesOf, stepsOf, TreeNode, textOf } from "./tree.js";
import { UndoStack } from "./undo.js";

/** @import { BoardData } from "./initial-node.js" */
/** @import { FinalScore } from "./scores.js" */
/** @import { Tool } from "./toolbar.js" */
/** @import { Exercise } from "./try-again.js" */

/** @typedef {{point: Point, content: Colour | "empty"} | {to_move: Colour}} SetUpChange */

/**
 * Owns a study board's state: the tree, the position that is shown, and the mode, which is a tool
 * and perhaps an exercise. The page's parts read it, call its methods and listen to its signals.
 */
export class StudyState extends Explorer {
  /** @type {Signal} nodes were added, removed, replaced or reordered; `changed` follows */
  edited = new Signal();
  /** @type {Signal<TreeNode>} a node has another comment or other marks; `changed` follows */
  annotated = new Signal();
  /** @type {Signal} the reader has chosen a position; `changed` follows */
  selected = new Signal();

  /** @type {Tool} */
  tool = "move";
  /** @type {Exercise | null} a mistake of the game that is being tried again */
  exercise = null;
  undoStack = new UndoStack();
  /** @type {Set<SetUpChange>} sent to the server, or waiting to be */
  pendingSetUp = new Set();

  #finalScore;
  #playedLine;

  /**
   * @param {BoardData} data
   * @param {TreeNode} node
   * @param {FinalScore | null} finalScore
   */
  constructor({ tree, komi }, node, finalScore) {
    super(tree, node);
    this.komi = komi;
    this.root = this.path[0] ?? node;
    /** The root of the tree that the server has. */
    this.storedRoot = nodesOf(tree)[0];
    this.#finalScore = finalScore;
    this.#playedLine = this.storedRoot.line();
    /** As much of the main line that the page came with as the tree still has. */
    this.gameLine = this.root.matchLine(this.#playedLine);
    this.edited.listen(() => {
      this.gameLine = this.root.matchLine(this.#playedLine);
    });
    this.changed.listen(() => this.#closeLeftExercise());
  }

  /** @override */
  get colourToPlay() {
    return this.tool === "move" ? super.colourToPlay : null;
  }

  /** The shown line and the place in it, as a tab remembers them. */
  get cursor() {
    return { line: stepsOf(this.line), shown: this.path.length - 1 };
  }

  /** Where the game ended, while the tree still has that position. */
  get gameEnd() {
    return this.gameLine[this.#playedLine.length - 1];
  }

  /** The exercise, while the board shows the position in which its mistake was made. */
  get task() {
    return this.exercise?.before === this.node ? this.exercise : null;
  }

  /** @param {TreeNode} node */
  finalScoreAt(node) {
    return node === this.gameEnd ? this.#finalScore : null;
  }

  /** @param {number} number of a move or a STOP in the game */
  gameTurn(number) {
    return this.gameLine.find((node) => node.number === number && isTurn(node.step));
  }

  /** @param {TreeNode} node */
  select(node) {
    this.selected.emit();
    this.show(node);
  }

  /**
   * Selects a position, ready for a move.
   * @param {TreeNode} node
   */
  selectForMove(node, exercise = this.exercise) {
    this.exercise = exercise;
    this.tool = "move";
    this.select(node);
  }

  /** @param {Tool} tool */
  setTool(tool) {
    this.tool = tool;
    this.refusal = "";
    this.changed.emit();
  }

  /** @param {Exercise} exercise */
  setExercise(exercise) {
    this.exercise = exercise;
    this.changed.emit();
  }

  /** @param {StepJson[]} steps what the server has from now on */
  markSaved(steps) {
    [this.storedRoot] = nodesOf({ ...this.tree, steps });
    this.changed.emit();
  }

  /**
   * @override
   * @param {TreeNode} from
   * @param {StepJson} step
   */
  addStep(from, step) {
    return this.#record(from, () => from.findOrAddChild(step));
  }

  /** @param {"undo" | "redo"} direction */
  applyHistory(direction) {
    this.enqueue((node) => {
      const shown = this.undoStack.apply(direction);
      if (!shown) return node;
      this.edited.emit();
      this.show(shown);
      return shown;
    });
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

  /** @param {StepJson[]} steps */
  replaceTree(steps) {
    const { root } = this;
    this.#edit((node) => {
      Object.assign(root, { step: steps[0], children: [] });
      const nodes = [root];
      for (const step of steps.slice(1)) nodes.push(new TreeNode(step, nodes[step.parent] ?? root));
      return root.matchLine(node.path()).at(-1) ?? root;
    });
  }

  /**
   * @param {string} text
   * @param {object} editSession edits with the same token are undone together
   */
  comment(text, editSession) {
    this.#annotate(this.node, { comment: text || undefined }, editSession);
  }

  /**
   * Replaces the shown position's marks with what `change` returns, unless that is its argument.
   * @param {(marks: StepMark[]) => StepMark[]} change
   */
  mark(change) {
    this.enqueue((node) => {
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
    this.pendingSetUp.add(change);
    this.enqueue(async (node) => {
      const extended = node.step.kind === "set-up" && !node.children.length ? node.step : null;
      const base = (extended && node.parent) || node;
      const body = { set_up: mergeSetUp(change, extended, node.step.to_move) };
      const ruling = await this.judge(body, base).finally(() => this.pendingSetUp.delete(change));
      if (textOf(ruling.step) === (extended ? node.text : "-")) return node;
      const result = this.#record(node, () =>
        extended ? replaceLeaf(node, ruling.step) : new TreeNode(ruling.step, node),
      );
      this.rulings.set(result, ruling);
      return result;
    });
  }

  /** Closes the exercise once the board has left it, or an edit has removed its mistake. */
  #closeLeftExercise() {
    if (!this.exercise) return;
    const { node, before, attempt } = this.exercise;
    const isShown = [node, before, attempt?.node].includes(this.node);
    if (!isShown || !this.gameLine.includes(node)) this.exercise = null;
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
    this.annotated.emit(node);
    this.changed.emit();
  }

  /**
   * Queues an undoable change, which returns the node to show.
   * @param {(node: TreeNode) => TreeNode} change
   */
  #edit(change) {
    this.enqueue((node) => this.#record(node, () => change(node)));
  }

  /**
   * @param {TreeNode} node
   * @param {() => TreeNode} change
   */
  #record(node, change) {
    const { shown, isChanged } = this.undoStack.record(node, change);
    if (isChanged) this.edited.emit();
    return shown;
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
 * @param {SetUpStep | null} earlier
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
