import { randomId } from "../../lib/random-id.js";
import { ROOT_KEY } from "../records.js";
import { Signal } from "../signal.js";
import { EditQueue } from "./edit-queue.js";
import { asLost } from "./lost-work.js";
import { OwnWork } from "./own-work.js";
import { nextTime } from "./stored-items.js";

/** @import { MadeOperation } from "../editable-tree.js" */
/** @import { StudyState } from "../state.js" */
/** @import { TreeNode } from "../tree.js" */
/** @import { Direction, Handover, QueuedEdit } from "./edit-queue.js" */
/** @import { LostEdit } from "./lost-work.js" */

/** Keeps a chapter's tree in step with the server: its own edits go out, and everyone's come in. */
export class ChapterSync {
  /** @type {Signal<LostEdit>} */
  lost = new Signal();
  /** @type {Signal<string>} why an operation was refused that held no work */
  refused = new Signal();

  #state;
  #data;
  #seq;
  /** @type {Map<string, number>} by id, the operations that are stored but have yet to come back */
  #awaited = new Map();
  #ownWork;
  /** @type {Set<string | null>} */
  #ownIds = new Set();

  /**
   * @param {StudyState} state
   * @param {ChapterData} data
   */
  constructor(state, data) {
    this.#state = state;
    this.#data = data;
    this.#seq = data.seq;
    this.#ownWork = new OwnWork(state.editable, data);
    this.queue = new EditQueue(data.study, data.user ?? 0);
    const left = this.queue.edits.map(({ operation }) => operation);
    for (const { id } of left) this.#ownIds.add(id);
    const ofThisTree = left.filter(
      (each) => "chapter" in each && each.chapter === data.chapter && each.type !== "exercise",
    );
    state.editable.resume(/** @type {MadeOperation[]} */ (ofThisTree));
    state.operated.listen(({ operation, at }) => {
      this.#ownIds.add(operation.id);
      // The same object as the tree holds, since the queue may join it with an earlier one.
      const sent = Object.assign(operation, { chapter: data.chapter });
      this.queue.add(sent, this.#originAt(at));
    });
    state.commentClashed.listen((text) => {
      const reason = gettext("Someone else changed the comment first.");
      const { node } = state;
      // One id for all its versions.
      const id = `${data.chapter}-${node.key}`;
      this.#reportLost({ type: "comment", node: node.key, text, was: "" }, node, reason, id);
    });
    this.queue.superseded.listen((id) => state.editable.receive(undefined, [id]));
    this.queue.answered.listen(({ edit, outcome }) => this.#onAnswer(edit, outcome));
  }

  /** @param {Direction | Handover} request */
  send(request) {
    const id = randomId(3);
    const { chapter } = this.#data;
    this.#ownIds.add(id);
    const sent = request.type === "hand-over" ? { ...request, id } : { ...request, id, chapter };
    // Only an exercise is still wanted after its page has closed.
    this.queue.add(sent, sent.type === "exercise" ? this.#originAt(this.#state.root) : undefined);
  }

  /** @param {StudyEdit} edit */
  isOwn({ id }) {
    return this.#ownIds.has(id);
  }

  /** @param {StudyEdit} edit */
  receive(edit) {
    const patch = edit.chapter === this.#data.chapter ? edit.patch : undefined;
    if (patch) this.#trackOwnWork(patch, this.isOwn(edit));
    this.#seq = edit.seq;
    const settled = [...this.#awaited].flatMap(([id, seq]) => (seq <= edit.seq ? [id] : []));
    for (const id of settled) this.#awaited.delete(id);
    this.#state.editable.receive(patch, [edit.id, ...settled]);
  }

  onChapterDeleted() {
    this.#reportRemoved(ROOT_KEY, gettext("The chapter has been deleted."));
  }

  /** @param {TreeNode} node */
  #originAt(node) {
    const { steps: _, ...heading } = this.#state.tree;
    const { overview, chapter } = this.#data;
    const title = overview.chapters.find(({ id }) => id === chapter)?.title ?? "";
    const [, ...line] = node.path();
    return { title, heading, line: line.map(({ text }) => text).join() };
  }

  /**
   * @param {QueuedEdit} edit
   * @param {OperationOutcome} outcome
   */
  #onAnswer(edit, outcome) {
    const { editable } = this.#state;
    const { operation } = edit;
    if (outcome.type === "refused") {
      this.#dropFromHistory(edit.id);
      editable.receive(undefined, [edit.id]);
      const work = asLost(edit, outcome.message);
      if (work) this.lost.emit(work);
      else if (operation.type !== "show") this.refused.emit(outcome.message);
      return;
    }
    // A comment's entry stands for all that was typed after its first operation too.
    if (!outcome.has_changed && operation.type !== "comment") this.#dropFromHistory(edit.id);
    // No patch brings a step that someone else added first.
    if (operation.type === "add" && operation.chapter === this.#data.chapter)
      this.#ownWork.add(operation.steps.filter(({ key }) => editable.nodeAt(key)));
    if (outcome.seq > this.#seq) this.#awaited.set(edit.id, outcome.seq);
    else editable.receive(undefined, [edit.id]);
  }

  /** @param {string} id */
  #dropFromHistory(id) {
    this.#state.undoStack.forget(id);
    this.#state.changed.emit();
  }

  /**
   * @param {TreePatch} patch which the tree has yet to be given
   * @param {boolean} isOwn
   */
  #trackOwnWork({ nodes, removed }, isOwn) {
    if (isOwn) this.#ownWork.add(nodes);
    for (const key of removed) {
      if (isOwn) this.#ownWork.release(this.#state.editable.storedBranch(key));
      else this.#reportRemoved(key, gettext("Someone has removed a line that held your work."));
    }
  }

  /**
   * Edits that are still on their way are left to the server, which will refuse them.
   * @param {string} key of the branch
   * @param {string} reason
   */
  #reportRemoved(key, reason) {
    const { editable } = this.#state;
    const branch = editable.storedBranch(key).filter((record) => editable.nodeAt(record.key));
    for (const each of this.#ownWork.release(branch))
      this.#reportLost(each, editable.nodeAt(each.node) ?? editable.root, reason);
  }

  /**
   * @param {import("../operations.js").Operation} operation
   * @param {TreeNode} node
   * @param {string} reason
   */
  #reportLost(operation, node, reason, id = randomId(3)) {
    const { study, chapter, user } = this.#data;
    const item = { id, study, user: user ?? 0, at: nextTime(), origin: this.#originAt(node) };
    const work = asLost({ ...item, operation: { ...operation, id, chapter } }, reason);
    if (work) this.lost.emit(work);
  }
}
