import { NoResponse } from "../lib/http.js";
import { pointsIn } from "../lib/notation.js";
import { sleep } from "../lib/sleep.js";
import { Explorer } from "./explorer.js";
import { mergeInto } from "./merging.js";
import { additionsOf, conflict, marksMissingFrom } from "./operations.js";
import { provisionalStep } from "./provisional.js";
import { mergeSetUp, replacementOf } from "./set-ups.js";
import { Signal } from "./signal.js";
import { isTurn, stepsOf, textOf } from "./tree.js";
import { isOvertaken, UndoStack } from "./undo.js";

/** @import { EditableTree, MadeOperation } from "./editable-tree.js" */
/** @import { BoardData } from "./initial-node.js" */
/** @import { Operation } from "./operations.js" */
/** @import { ProvisionalStep, StepRequest } from "./provisional.js" */
/** @import { FinalScore } from "./scores.js" */
/** @import { SetUpChange } from "./set-ups.js" */
/** @import { Tool } from "./toolbar.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Retry } from "./try-again.js" */

const MAX_WAIT_MS = 2500;
/** The board takes no dot while it waits, so on a slow line an editor's go ahead unjudged. */
const MAX_WAIT_FOR_STEP_MS = 250;

/**
 * Owns a study board's state: the tree, the position that is shown, and the mode, such as a tool.
 * The page's parts read it, call its methods and listen to its signals.
 */
export class StudyState extends Explorer {
  /** @type {Signal} nodes were added, removed, replaced or reordered; `changed` follows */
  edited = new Signal();
  /** @type {Signal<TreeNode>} a node has other notes, such as its comment; `changed` follows */
  annotated = new Signal();
  /** @type {Signal} the reader has chosen a position; `changed` follows */
  selected = new Signal();
  /** @type {Signal<{operation: MadeOperation, at: TreeNode}>} an edit that is to be stored */
  operated = new Signal();

  /** @type {Signal<string>} a comment for the shown position, which someone else has written on */
  commentClashed = new Signal();

  /** @type {Tool} */
  tool = "move";
  /** @type {Retry | null} a mistake of the game that is being tried again */
  retry = null;
  /** @type {{colour: Colour, play: (choice: MoveChoice) => void} | null} takes the next move */
  moveTaker = null;
  /** If not, the moves that are tried stay on this page, and the other tools are away. */
  mayEdit = true;
  /** For someone who was only handed the board: they play and mark, and cannot undo. */
  onlyAdds = false;
  hidesComputer = false;
  /** @type {(() => boolean) | null} set if a server stores the edits, and so can judge them later */
  isOffline = null;
  /** @type {{node: TreeNode, marks: StepMark[]} | null} a link's, which are not the study's own */
  linkedMarks = null;
  undoStack = new UndoStack();
  /** @type {Set<SetUpChange>} sent to the server, or waiting to be */
  pendingSetUp = new Set();

  #finalScore;
  #playedLine;

  /**
   * @param {BoardData} data
   * @param {EditableTree} editable
   * @param {{node: TreeNode, storedRoot: TreeNode, finalScore?: FinalScore | null}} start
   */
  constructor({ tree, komi }, editable, { node, storedRoot, finalScore = null }) {
    super(tree, node);
    this.komi = komi;
    this.editable = editable;
    this.root = editable.root;
    /** The root of the tree that the page's address opens. */
    this.storedRoot = storedRoot;
    this.#finalScore = finalScore;
    this.#playedLine = storedRoot.line();
    /** As much of the main line that the page came with as the tree still has. */
    this.gameLine = this.root.matchLine(this.#playedLine);
    editable.changed.listen(({ isReshaped, annotated }) => {
      for (const each of annotated) this.annotated.emit(each);
      if (isReshaped) this.showReshaped();
      else this.changed.emit();
    });
    this.changed.listen(() => this.#closeLeftRetry());
  }

  /** @override */
  get colourToPlay() {
    const colour = this.tool === "move" ? super.colourToPlay : null;
    return colour && (this.moveTaker?.colour ?? colour);
  }

  /** @override */
  get ruling() {
    // That of a provisional step says nothing.
    return super.ruling?.count ? super.ruling : undefined;
  }

  get marks() {
    return this.linkedMarks?.node === this.node ? this.linkedMarks.marks : this.node.step.marks;
  }

  /** The shown line and the place in it, as a tab remembers them. */
  get cursor() {
    return { line: stepsOf(this.line), shown: this.path.length - 1 };
  }

  /** Where the game ended, while the tree still has that position. */
  get gameEnd() {
    return this.gameLine[this.#playedLine.length - 1];
  }

  /** The retry, while the board shows the position in which its mistake was made. */
  get task() {
    return this.retry?.before === this.node ? this.retry : null;
  }

  /** @param {TreeNode} node */
  finalScoreAt(node) {
    return node === this.gameEnd ? this.#finalScore : null;
  }

  /** @param {number} number of a move or a STOP in the game */
  gameTurn(number) {
    return this.gameLine.find((node) => node.number === number && isTurn(node.step));
  }

  /**
   * The node with its key, or else its nearest ancestor that is left.
   * @override
   * @param {TreeNode} node
   */
  current(node) {
    for (let each = node; each.parent; each = each.parent) {
      const found = this.editable.nodeAt(each.key);
      if (found) return found;
    }
    return this.root;
  }

  /** Draws the tree again, after a change of its nodes or of which of them are hidden. */
  showReshaped() {
    this.gameLine = this.root.matchLine(this.#playedLine);
    this.edited.emit();
    this.show(this.node, this.refusal);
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
  selectForMove(node, retry = this.retry) {
    this.retry = retry;
    this.tool = "move";
    this.select(node);
  }

  /** @param {Tool} tool */
  setTool(tool) {
    const isSetUp = tool === "blue" || tool === "red" || tool === "empty";
    this.tool = this.mayEdit && !(this.onlyAdds && isSetUp) ? tool : "move";
    this.refusal = "";
    this.changed.emit();
  }

  /** @param {Retry} retry */
  setRetry(retry) {
    this.retry = retry;
    this.changed.emit();
  }

  /**
   * @override
   * @param {MoveChoice} choice
   */
  play(choice) {
    if (this.moveTaker) this.moveTaker.play(choice);
    else super.play(choice);
  }

  /**
   * @override
   * @param {StepRequest} change
   * @param {TreeNode} node
   */
  judge(change, node) {
    const isStep = Object.keys(change).length > 0;
    const unjudged = () => ({ step: isStep ? provisionalStep(change, node) : node.step });
    const waitMs = isStep && this.mayEdit ? MAX_WAIT_FOR_STEP_MS : MAX_WAIT_MS;
    const ask = () => super.judge(change, node);
    return this.askOr(ask, /** @type {() => Awaited<ReturnType<typeof ask>>} */ (unjudged), waitMs);
  }

  /**
   * Asks the server. Where it can judge the edit later, no answer does not hold the work up.
   * @template T
   * @param {() => Promise<T>} ask
   * @param {() => T} otherwise
   */
  async askOr(ask, otherwise, waitMs = MAX_WAIT_MS) {
    if (!this.isOffline) return ask();
    if (this.isOffline()) return otherwise();
    try {
      return (await Promise.race([ask(), sleep(waitMs)])) ?? otherwise();
    } catch (error) {
      if (error instanceof NoResponse) return otherwise();
      throw error;
    }
  }

  /**
   * @override
   * @param {TreeNode} from
   * @param {ProvisionalStep} given
   */
  addStep(from, { choice, ...step }) {
    const known = from.children.find((child) => leadsAlike(child, step, Boolean(choice)));
    if (known) return known.isPrivate && this.mayEdit ? this.edit(known, []) : known;
    const key = this.editable.keyFor(from.key, step);
    return this.edit(from, additionsOf([{ key, parent: from.key, step, choice }]), { to: key });
  }

  /**
   * Applies operations as one undoable edit, and returns the node to show. Throws a `Refusal`.
   * @param {TreeNode} at
   * @param {Operation[]} operations
   * @param {{to?: string, group?: object}} [options]
   */
  edit(at, operations, { to = at.key, group } = {}) {
    // A line that only this page has must be stored before anything can be added to it.
    const unstored = this.mayEdit ? at.path().filter((node) => node.isPrivate) : [];
    const line = additionsOf(unstored.flatMap((node) => this.editable.recordOf(node) ?? []));
    const undoing = this.#apply([...line, ...operations], at);
    if (undoing.made.length && this.mayEdit) {
      this.undoStack.record({ ...undoing, from: at.key, to, group });
      this.changed.emit();
    }
    return this.editable.nodeAt(to) ?? this.current(at);
  }

  /** @param {"undo" | "redo"} direction */
  applyHistory(direction) {
    if (!this.mayEdit || this.onlyAdds) return;
    this.enqueue((node) => {
      const key = this.undoStack.apply(direction, (entry) => {
        if (isOvertaken(entry, this.editable)) conflict();
        return this.#apply(entry.operations, node);
      });
      const shown = this.editable.nodeAt(key ?? "") ?? node;
      this.show(shown);
      return shown;
    });
  }

  remove() {
    this.enqueue((node) => {
      if (!node.parent) return node;
      return this.edit(node, [{ type: "remove", node: node.key }], { to: node.parent.key });
    });
  }

  makeMainLine() {
    this.enqueue((node) => {
      const sidelined = node.path().filter((each) => each.parent?.children.indexOf(each));
      return this.edit(node, [
        { type: "reorder", places: sidelined.map(({ key }) => ({ node: key, index: 0 })) },
      ]);
    });
  }

  /** @param {StepJson[]} steps */
  replaceTree(steps) {
    this.enqueue((node) => {
      const { key, step, children } = this.root;
      const [{ comment = "", marks = [] } = {}, ...rest] = steps;
      const keyAt = (/** @type {number} */ index) =>
        index ? this.editable.keyFor(`${index}`, step) : key;
      const nodes = rest.map((each, index) => {
        return { key: keyAt(index + 1), parent: keyAt(each.parent), step: each };
      });
      /** @type {Operation[]} */
      const removals = children.map((child) => ({ type: "remove", node: child.key }));
      this.edit(node, [
        ...removals,
        ...additionsOf(nodes),
        { type: "comment", node: key, text: comment, was: step.comment ?? "" },
        { type: "marks", node: key, add: marks, remove: step.marks ?? [] },
      ]);
      const same = this.root.matchLine(node.path()).at(-1) ?? this.root;
      this.show(same);
      return same;
    });
  }

  /**
   * Adds another tree's steps and notes, and returns the node of its last step.
   * @param {ProvisionalStep[]} steps
   */
  merge(steps) {
    const { operations, keys } = mergeInto(this.editable, steps);
    return this.edit(this.root, operations, { to: keys.at(-1) });
  }

  /**
   * @param {string} text
   * @param {object} group edits with the same one are undone together
   */
  comment(text, group) {
    const { key, step } = this.node;
    this.edit(this.node, [{ type: "comment", node: key, text, was: step.comment ?? "" }], {
      group,
    });
  }

  /**
   * Replaces the shown position's marks with what `change` returns.
   * @param {(marks: StepMark[]) => StepMark[]} change
   */
  mark(change) {
    this.enqueue((node) => {
      this.linkedMarks = null;
      const before = node.step.marks ?? [];
      const after = change(before);
      const [add, remove] = [marksMissingFrom(after, before), marksMissingFrom(before, after)];
      return this.edit(node, [{ type: "marks", node: node.key, add, remove }]);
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
      const { step } = ruling;
      const key = extended ? node.key : this.editable.keyFor(node.key, step);
      const operations = extended
        ? [replacementOf(node, step)]
        : additionsOf([{ key, parent: node.key, step }]);
      const result = this.edit(node, operations, { to: key });
      this.rulings.set(result, ruling);
      return result;
    });
  }

  /**
   * @param {Operation[]} operations
   * @param {TreeNode} at
   */
  #apply(operations, at) {
    const nodes = operations.map((each) => "node" in each && this.editable.nodeAt(each.node));
    const before = new Map(nodes.flatMap((node) => (node ? [[node.key, node]] : [])));
    const { made, inverse } = this.editable.edit(operations, !this.mayEdit);
    for (const operation of this.mayEdit ? made : []) {
      const key = "node" in operation ? operation.node : "";
      this.operated.emit({ operation, at: before.get(key) ?? this.editable.nodeAt(key) ?? at });
    }
    return { operations: inverse, made };
  }

  /** Closes the retry once the board has left it, or an edit has removed its mistake. */
  #closeLeftRetry() {
    if (!this.retry) return;
    const { node, before, attempt } = this.retry;
    const isShown = [node, before, attempt?.node].includes(this.node);
    if (!isShown || !this.gameLine.includes(node)) this.retry = null;
  }
}

/**
 * Whether a step is a child's own, though its ring may be written from another dot.
 * @param {TreeNode} child
 * @param {StepJson} step
 * @param {boolean} isProvisional
 */
function leadsAlike({ step: own, text }, step, isProvisional) {
  if (own.kind !== "move" || step.kind !== "move") return text === textOf(step);
  /** @param {MoveStep} move */
  const ringsOf = ({ realms }) => realms.map(({ ring }) => [...new Set(pointsIn(ring))].sort());
  const isSameDot = own.dot === step.dot && own.colour === step.colour;
  return isSameDot && (isProvisional || `${ringsOf(own).sort()}` === `${ringsOf(step).sort()}`);
}
