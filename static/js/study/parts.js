import { findAll } from "../lib/dom.js";
import { ComputerAnalysis } from "./analysis.js";
import { Comments } from "./comments.js";
import { Correction } from "./correction.js";
import { Graph } from "./graph.js";
import { bindLeadGraph } from "./lead-graph.js";
import { bindLinks } from "./links.js";
import { MoveList } from "./move-list.js";
import { bindNavigation } from "./navigation.js";
import { bindPlayFromHere } from "./play-from-here.js";
import { bindReview } from "./review.js";
import { showSeatsAt } from "./scores.js";
import { StudyBoard } from "./study-board.js";
import { Toolbar } from "./toolbar.js";

/**
 * Builds what every study board has, whether the browser keeps its tree or a study does.
 * @param {import("./state.js").StudyState} state
 * @param {import("./initial-node.js").BoardData} data
 * @param {() => boolean} [keepsAddress] whether the address must not name the position just now
 */
export function buildParts(state, data, keepsAddress) {
  const correction = new Correction(state);
  const board = new StudyBoard(state);
  const graph = new Graph(state);
  board.overlays.push(correction);
  new ComputerAnalysis(state, board);
  for (const sheet of findAll("#review-sheet")) bindReview(sheet, state, board, graph);
  new Toolbar(state, board);
  new MoveList(state);
  bindLeadGraph(state, graph);
  bindNavigation(state, board);
  bindLinks(state, data, keepsAddress);
  bindPlayFromHere(state);
  state.watch(() => showSeatsAt(state, data.final_clocks));
  new Comments(state).reveal();
  return board;
}
