// A board whose work stays in the browser: a finished game's, or an empty one.

import { find, pageData } from "../lib/dom.js";
import { EditableTree } from "./editable-tree.js";
import { initialNode } from "./initial-node.js";
import { buildParts } from "./parts.js";
import { BoardSaver } from "./saver.js";
import { showFinalScore } from "./scores.js";
import { StudyState } from "./state.js";
import { StudyStorage } from "./storage.js";
import { nodesOf, stepsOf } from "./tree.js";

/** @type {import("./initial-node.js").BoardData} */
const data = pageData("board-data");
const { user = "", guest } = find("#save-form").dataset;
const storage = new StudyStorage(location.pathname + data.query, user, guest !== undefined);
const shown = initialNode(data, storage);
const nodes = (shown.path()[0] ?? shown).descendants();
const editable = new EditableTree({ ...data.tree, steps: stepsOf(nodes) });
const state = new StudyState(data, editable, {
  node: editable.nodeAt(`${nodes.indexOf(shown)}`) ?? editable.root,
  storedRoot: nodesOf(data.tree)[0],
  finalScore: showFinalScore(data),
});

new BoardSaver(state, storage);
buildParts(state, data);
