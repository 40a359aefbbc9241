// What an editor may do at a board, through the methods and buttons that a page's controls use.
import { COLOURS, coordsOf, pointAt } from "../../../static/js/lib/notation.js";

export const WEIGHTS = {
  move: 8,
  setUp: 2,
  stop: 1,
  remove: 2,
  promote: 2,
  correct: 2,
  comment: 4,
  mark: 2,
  accept: 1,
  undo: 3,
  redo: 2,
  restore: 2,
};

export const EDITS = {
  move: ({ state }, random) => state.play(choiceAt(state, random)),
  setUp({ state }, random) {
    for (let count = random.below(3); count >= 0; count--) {
      const dot = { point: anyPoint(state, random), content: random.pick([...COLOURS, "empty"]) };
      state.setUp(random.chance(0.2) ? { to_move: random.pick(COLOURS) } : dot);
    }
  },
  stop: ({ state }) => state.variant === "no-territory" && state.stop(state.node.step.to_move),
  remove: ({ state }) => state.remove(),
  promote: ({ state }) => state.makeMainLine(),
  correct(tab, random) {
    tab.find("#correct").click();
    if (tab.state.moveTaker) tab.state.play(choiceAt(tab.state, random));
  },
  comment({ state }, random) {
    const session = {};
    for (let count = random.below(3); count >= 0; count--) {
      const typed = (state.node.step.comment ?? "") + random.pick([..."aż \n"]);
      state.comment(random.chance(0.1) ? "" : typed, session);
    }
  },
  mark({ state }, random) {
    const point = random.pick(["aa", "ab"]);
    const mark = random.pick([
      { shape: "square" },
      { shape: "cross" },
      { label: "A" },
      { to: "cc" },
    ]);
    const isErased = random.chance(0.3);
    state.mark((marks) => (isErased ? marks.slice(1) : [...marks, { point, ...mark }]));
  },
  accept({ state }) {
    state.enqueue((at) =>
      state.edit(at, [{ type: "accept", node: at.key, is_right: !at.isRight }]),
    );
  },
  undo: ({ state }) => state.applyHistory("undo"),
  redo({ state }) {
    if (!state.undoStack.can("redo")) state.applyHistory("undo");
    state.applyHistory("redo");
  },
  restore: (tab) => !tab.find("#lost-work").hidden && tab.find("#restore-work").click(),
};

function anyPoint({ tree }, random) {
  return pointAt(random.below(tree.width), random.below(tree.height));
}

/** It often closes a diamond, and sometimes takes a point that has a dot. */
function choiceAt(state, random) {
  const dots = state.path.flatMap(({ layer }) => layer.dots);
  const colours = new Map(dots.map(({ point, colour }) => [point, colour]));
  const closing = dots.flatMap(({ point, colour }) => {
    const open = neighboursOf(point).filter((each) => colours.get(each) !== state.colourToPlay);
    return colour !== state.colourToPlay && open.length === 1 && open[0] ? open : [];
  });
  const tries = [anyPoint(state, random), anyPoint(state, random), anyPoint(state, random)];
  if (random.chance(0.5)) tries.unshift(...closing);
  const move = tries.find((point) => !colours.has(point)) ?? tries.at(-1);
  return { move, enclose: [], enclose_all: state.variant === "territory" && random.chance(0.8) };
}

function neighboursOf(point) {
  const { x, y } = coordsOf(point);
  const beside = [pointAt(x - 1, y), pointAt(x + 1, y), pointAt(x, y - 1), pointAt(x, y + 1)];
  return beside.map((each) => (each.length === 2 ? each : ""));
}
