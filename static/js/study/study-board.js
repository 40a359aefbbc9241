import { find, isChecked, onClick, setContent } from "../lib/dom.js";
import { PlayableBoard } from "../play/playable-board.js";
import { countTable, ringMarks } from "../play/score-table.js";
import { describeTurn } from "../play/screen-reader.js";
import { describeSetUp, showAnnotations } from "./annotations.js";
import { isTurn } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { StudyState } from "./state.js" */

/** Draws the position that is shown, with its count and with what the other parts add to it. */
export class StudyBoard extends PlayableBoard {
  /** @type {{marks: () => Mark[], prompt?: () => Prompt | null}[]} */
  overlays = [];

  #state;
  #announced;

  /** @param {StudyState} state */
  constructor(state) {
    super(find(".table"), state.tree, state, () => this.redraw());
    this.#state = state;
    this.#announced = state.node;
    onClick("#show-pools, #show-numbers", () => this.redraw());
    state.watch(() => {
      this.redraw();
      showAnnotations(this.board, state.marks);
      this.#announceStep();
    });
  }

  redraw() {
    const state = this.#state;
    const { pools } = state.node.step;
    const isTerritory = state.variant === "territory";
    const finalScore = state.finalScoreAt(state.node);
    const showsCount = isChecked("#show-pools") || (pools !== undefined && !finalScore);
    if (showsCount || isTerritory) state.requestRuling();
    const count = showsCount ? state.ruling?.count : undefined;
    const rings = ringMarks(pools ?? (finalScore?.count ?? count)?.pools ?? []);
    this.board.setMoveNumbers(isChecked("#show-numbers"));
    this.draw(state.layers, {
      marks: [...rings, ...this.overlays.flatMap((each) => each.marks())],
      fallback: this.overlays.map((each) => each.prompt?.()).find(Boolean),
    });
    setContent(find("#count"), count && isTerritory ? countTable(count, state.komi) : []);
  }

  #announceStep() {
    if (this.#state.node === this.#announced) return;
    this.#announced = this.#state.node;
    const { step, parent } = this.#announced;
    if (step.kind === "set-up") this.announce(describeSetUp(step));
    if (parent && isTurn(step)) this.announce(describeTurn(step, parent.step.score, step.score));
  }
}
