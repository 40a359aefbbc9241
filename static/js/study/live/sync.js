import { randomId } from "../../lib/random-id.js";
import { Signal } from "../signal.js";
import { EditQueue } from "./edit-queue.js";
import { asLost, withoutDrafts } from "./lost-work.js";

/** @import { MadeOperation } from "../editable-tree.js" */
/** @import { StudyState } from "../state.js" */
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
  /** @type {QueuedEdit[]} this page's own, in case someone removes them */
  #made = [];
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
    this.queue = new EditQueue(data.study, data.user ?? 0);
    const left = this.queue.edits.map(({ operation }) => operation);
    for (const { id } of left) this.#ownIds.add(id);
    const ofThisChapter = left.filter((each) => "chapter" in each && each.chapter === data.chapter);
    state.editable.resume(/** @type {MadeOperation[]} */ (ofThisChapter));
    state.operated.listen(({ operation, at }) => {
      const { steps: _, ...heading } = state.tree;
      const title = data.overview.chapters.find(({ id }) => id === data.chapter)?.title ?? "";
      const line = at.path().slice(1);
      this.#ownIds.add(operation.id);
      // The same object as the tree holds, since the queue may join it with an earlier one.
      const sent = Object.assign(operation, { chapter: data.chapter });
      this.queue.add(sent, { title, heading, line: line.map(({ text }) => text).join() });
    });
    this.queue.superseded.listen((id) => state.editable.receive(undefined, [id]));
    this.queue.answered.listen(({ edit, outcome }) => this.#onAnswer(edit, outcome));
  }

  /** @param {Direction | Handover} request */
  send(request) {
    const id = randomId(3);
    const { chapter } = this.#data;
    this.#ownIds.add(id);
    this.queue.add(request.type === "hand-over" ? { ...request, id } : { ...request, id, chapter });
  }

  /** @param {StudyEdit} edit */
  isOwn({ id }) {
    return this.#ownIds.has(id);
  }

  /** @param {StudyEdit} edit */
  receive(edit) {
    const patch = edit.chapter === this.#data.chapter ? edit.patch : undefined;
    if (!this.isOwn(edit)) for (const key of patch?.removed ?? []) this.#reportRemoved(key);
    this.#seq = edit.seq;
    const settled = [...this.#awaited].flatMap(([id, seq]) => (seq <= edit.seq ? [id] : []));
    for (const id of settled) this.#awaited.delete(id);
    this.#state.editable.receive(patch, [edit.id, ...settled]);
  }

  /**
   * @param {QueuedEdit} edit
   * @param {OperationOutcome} outcome
   */
  #onAnswer(edit, outcome) {
    const { editable, undoStack } = this.#state;
    const isAddition = edit.operation.type === "add";
    if (outcome.type === "refused") {
      undoStack.forget(edit.id);
      editable.receive(undefined, [edit.id]);
      const work = asLost(edit, outcome.message);
      if (work) this.lost.emit(work);
      else if (edit.operation.type !== "show") this.refused.emit(outcome.message);
      return;
    }
    if (!outcome.has_changed && isAddition) undoStack.forget(edit.id);
    if (edit.origin) this.#made.push(edit);
    if (outcome.seq > this.#seq) this.#awaited.set(edit.id, outcome.seq);
    else editable.receive(undefined, [edit.id]);
  }

  /** @param {string} key of a branch that someone else removes */
  #reportRemoved(key) {
    const keys = new Set(this.#state.editable.storedBranch(key));
    // An edit may have come back by the socket before its answer has.
    const stored = [...this.#made, ...this.queue.edits];
    const removed = stored.filter(({ operation }) => {
      if (!("chapter" in operation) || operation.chapter !== this.#data.chapter) return false;
      if (operation.type === "add") return operation.steps.some((step) => keys.has(step.key));
      return "node" in operation && keys.has(operation.node ?? "");
    });
    this.#made = this.#made.filter((edit) => !removed.includes(edit));
    const reason = gettext("Someone has removed a line that held your work.");
    for (const work of withoutDrafts(removed).map((edit) => asLost(edit, reason)))
      if (work) this.lost.emit(work);
  }
}
