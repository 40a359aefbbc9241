import { find, isTyping, onClick } from "../lib/dom.js";
import { Stepper } from "../play/stepper.js";

/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */

/**
 * Steps along the shown line, and from one variation to the next.
 * @param {StudyState} state
 * @param {StudyBoard} board
 */
export function bindNavigation(state, { board }) {
  const stepper = new Stepper(find(".table"), () => ({
    index: state.path.length - 1,
    last: state.line.length - 1,
    goTo: (index) => state.show(state.line[index] ?? state.root),
    captures: (index) => Boolean(state.line[index]?.captures),
  }));
  stepper.bindWheel(board.element);
  state.watch(() => stepper.draw());
  for (const signal of [state.selected, state.played, state.operated]) {
    signal.listen(() => stepper.pause());
  }
  document.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const siblings = state.node.parent?.shownChildren ?? [];
    if (!direction || siblings.length < 2 || event.defaultPrevented || isTyping(event)) return;
    event.preventDefault();
    const index = (siblings.indexOf(state.node) + direction) % siblings.length;
    state.select(siblings.at(index) ?? state.root);
  });
  onClick("#edit-comment", () => {
    stepper.pause();
    stepper.draw();
  });
}
