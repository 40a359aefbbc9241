import { find, findAll, pageData } from "../lib/dom.js";
import { ComputerAnalysis } from "./analysis.js";
import { Comments } from "./comments.js";
import { Graph } from "./graph.js";
import { initialNode } from "./initial-node.js";
import { bindLeadGraph } from "./lead-graph.js";
import { bindLinks } from "./links.js";
import { MoveList } from "./move-list.js";
import { bindNavigation } from "./navigation.js";
import { bindPlayFromHere } from "./play-from-here.js";
import { bindReview } from "./review.js";
import { StudySaver } from "./saver.js";
import { showFinalScore, showSeatsAt } from "./scores.js";
import { StudyState } from "./state.js";
import { StudyStorage } from "./storage.js";
import { StudyBoard } from "./study-board.js";
import { Toolbar } from "./toolbar.js";

/** @type {import("./initial-node.js").BoardData} */
const data = pageData("board-data");
const { user = "", guest } = find("#save-form").dataset;
const storage = new StudyStorage(location.pathname + data.query, user, guest !== undefined);
const state = new StudyState(data, initialNode(data, storage), showFinalScore(data));
const board = new StudyBoard(state);
const graph = new Graph(state);

new StudySaver(state, storage);
new ComputerAnalysis(state, board);
for (const sheet of findAll("#review-sheet")) bindReview(sheet, state, board, graph);
new Toolbar(state, board);
new MoveList(state);
bindLeadGraph(state, graph);
bindNavigation(state, board);
bindLinks(state, data);
bindPlayFromHere(state);
state.watch(() => showSeatsAt(state, data.final_clocks));
new Comments(state).reveal();
