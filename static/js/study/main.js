import { copyOnClick } from "../lib/clipboard.js";
import { find, isTyping, onClick, pageData, setContent, showLine } from "../lib/dom.js";
import { describeTurn } from "../play/speech.js";
import { Stepper } from "../play/stepper.js";
import { Surface } from "../play/surface.js";
import { countTally, outlines } from "../play/tally.js";
import { Adviser } from "./adviser.js";
import { Annotations, describeSetUp } from "./annotations.js";
import { Comments } from "./comments.js";
import { Editor } from "./editor.js";
import { Explorer } from "./explorer.js";
import { Graph } from "./graph.js";
import { Leads } from "./leads.js";
import { Links } from "./links.js";
import { MoveList } from "./move-list.js";
import { openingNode } from "./opening.js";
import { StudySaver } from "./saver.js";
import { explainDecision, showSeatsAt, withKomi } from "./scores.js";
import { StudyStorage } from "./storage.js";
import { Toolbar } from "./toolbar.js";
import { isTurn, nodesOf, stepsOf } from "./tree.js";

/** @import { BoardData } from "./opening.js" */
/** @import { Node } from "./tree.js" */

/** @type {BoardData} */
const data = pageData("board-data");
const { tree, query, komi } = data;
const isTerritory = tree.variant === "territory";
const storage = new StudyStorage(location.pathname + query, find("#save-form").dataset.user ?? "");
let [storedRoot] = nodesOf(tree);
const gameLine = storedRoot.line();
const gameEnd = gameLine.at(-1) ?? storedRoot;
const decision = explainDecision(gameEnd.step.score, data.final_count, komi);

const explorer = new Explorer(tree, openingNode(data, storage), render);
const root = explorer.path[0] ?? explorer.node;
const editor = new Editor(explorer, edited);
const saver = new StudySaver(explorer, editor, storage, stepsOf(storedRoot.descendants()));
const surface = new Surface(find(".table"), tree, explorer, render);
const annotations = new Annotations(surface.board);
const toolbar = new Toolbar(explorer, editor, (text) => surface.announce(text), render);
const comments = new Comments(explorer.node, editor, () => stepper.pause());
const moveList = new MoveList(find("#moves"), choose);
const graph = new Graph(find("#graph"), choose);
const leads = new Leads(explorer, komi, plot);
const links = new Links(query, () => storedRoot);
const adviser = new Adviser(
  explorer,
  () => root.along(gameLine),
  () => {
    plot();
    render();
  },
);
const stepper = new Stepper(find(".table"), {
  get index() {
    return explorer.path.length - 1;
  },
  get last() {
    return explorer.line.length - 1;
  },
  goTo: (index) => explorer.show(explorer.line[index] ?? root),
  captures: (index) => Boolean(explorer.line[index]?.captures),
});

/** What the panel was last drawn for. `step` is unset when the tree has changed since. */
const drawn = /** @type {{node?: Node, step?: StepJson, lineEnd?: Node, ruling?: Ruling}} */ ({});
/** @type {Node | undefined} where the game ended, while the tree still has that position */
let finalNode;

/** @param {Node} node */
function choose(node) {
  stepper.pause();
  explorer.show(node);
}

/** @param {string} id */
function isOn(id) {
  return /** @type {HTMLInputElement} */ (find(id)).checked;
}

function render() {
  const { node, line, ruling } = explorer;
  const isFinal = node === finalNode;
  const showsCount = isOn("#show-pools") || (node.step.pools !== undefined && !isFinal);
  if (showsCount || isTerritory) explorer.wantRuling();
  const count = showsCount ? ruling?.count : undefined;
  const pools = node.step.pools ?? (isFinal ? decision?.count : null)?.pools ?? count?.pools;
  surface.board.numberMoves(isOn("#show-numbers"));
  surface.draw(explorer.layers, {
    marks: [...outlines(pools ?? []), ...adviser.marks(), ...toolbar.marks(surface.mover.hovered)],
  });
  setContent(find("#count"), count && isTerritory ? countTally(count, komi) : []);
  stepper.draw();
  toolbar.draw();
  if (line.at(-1) !== drawn.lineEnd) {
    leads.want(line);
    plot();
  }
  if (node !== drawn.node && drawn.node) announce(node);
  if (node !== drawn.node || node.step !== drawn.step || ruling !== drawn.ruling) describe(node);
  Object.assign(drawn, { node, step: node.step, lineEnd: line.at(-1), ruling });
}

/** @param {Node} node */
function announce({ step, parent }) {
  if (step.kind === "set-up") surface.announce(describeSetUp(step));
  if (parent && isTurn(step)) surface.announce(describeTurn(step, parent.step.score, step.score));
}

/** @param {Node} node */
function describe(node) {
  const { path, ruling } = explorer;
  const counted = node.step.pools && ruling && withKomi(ruling.count.totals, komi);
  showSeatsAt(path, node === finalNode ? decision?.score : counted);
  annotations.show(node.step.marks ?? []);
  comments.show(node);
  moveList.mark(node);
  graph.mark(path.length - 1);
  links.show(node);
  for (const id of ["#back-to-main", "#promote"]) {
    find(id).setAttribute("aria-disabled", `${!forkOf(node)}`);
  }
  find("#remove").setAttribute("aria-disabled", `${!node.parent}`);
}

function plot() {
  const { line, path } = explorer;
  const result = decision && decision.score.blue - decision.score.red;
  graph.rebuild(
    line,
    line.map((node) => (node === finalNode ? result : null) ?? leads.of(node)),
  );
  graph.flag([...adviser.mistakes.keys()]);
  graph.mark(path.length - 1);
  showLine(find("#no-leads"), leads.refusal);
}

/** @param {Node} node gives the first move of its path that leaves the main line */
function forkOf(node) {
  return node.path().find((each) => each.parent && each.parent.children[0] !== each);
}

function rebuild() {
  finalNode = decision ? root.along(gameLine)[gameLine.length - 1] : undefined;
  moveList.rebuild(root);
  comments.makeRoomFor(root.descendants());
  drawn.step = undefined;
}

/** @param {boolean} isNote */
function edited(isNote) {
  stepper.pause();
  if (!isNote) {
    saver.changed();
    return rebuild();
  }
  saver.changedSoon();
  moveList.noteComment(explorer.node);
  render();
}

/** @param {HTMLElement} button now applies to another position, so the input guard holds it */
function renew(button) {
  button.setAttribute("value", `${Number(button.getAttribute("value")) + 1}`);
}

function listen() {
  explorer.played = ({ step }) => {
    stepper.pause();
    if (step.kind === "stop") renew(find("#stop"));
  };
  saver.saved = (steps) => {
    [storedRoot] = nodesOf({ ...tree, steps });
    links.show(explorer.node);
  };
  onClick("#remove", (button) => {
    renew(button);
    editor.remove();
  });
  onClick("#promote", () => editor.makeMainLine());
  onClick("#back-to-main", () => choose(forkOf(explorer.node)?.parent ?? explorer.node));
  onClick("#stop", () => {
    toolbar.reset();
    explorer.stop(explorer.node.step.to_move);
  });
  onClick("#show-pools, #show-numbers", render);
  document.addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const others = explorer.node.parent?.children ?? [];
    if (!way || others.length < 2 || event.defaultPrevented || isTyping(event)) return;
    event.preventDefault();
    choose(others.at((others.indexOf(explorer.node) + way) % others.length) ?? root);
  });
  addEventListener("pagehide", () => {
    storage.keepPlace({ line: stepsOf(explorer.line), shown: explorer.path.length - 1 });
  });
  stepper.followWheelOver(surface.board.element);
  copyOnClick(find("#copy"), find("#link"));
}

listen();
rebuild();
render();
comments.reveal();
