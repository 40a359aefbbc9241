import { copyOnClick } from "../lib/clipboard.js";
import { find, findAll, isTyping, onClick, pageData, setContent } from "../lib/dom.js";
import { showClocks, showSeats } from "../play/seats.js";
import { describeTurn } from "../play/speech.js";
import { Stepper } from "../play/stepper.js";
import { Surface } from "../play/surface.js";
import { countTally, outlines } from "../play/tally.js";
import { Adviser } from "./adviser.js";
import { Explorer } from "./explorer.js";
import { Graph } from "./graph.js";
import { Keeper } from "./keeper.js";
import { Links } from "./links.js";
import { MoveList } from "./move-list.js";
import { nodesOf } from "./tree.js";

/** @import { Node } from "./tree.js" */

/** @type {{tree: TreeJson, stored_steps: number, shown: number, query: string}} */
const { tree, stored_steps, shown, query } = pageData("board-data");
const storedSteps = tree.steps.slice(0, stored_steps);
const keeper = new Keeper(location.pathname + query, () => explorer.draftOf(root.descendants()));
const [root] = nodesOf({ ...tree, steps: keeper.unsavedSteps() ?? storedSteps });
const linked = (nodesOf(tree)[shown]?.path() ?? []).slice(1);
const explorer = new Explorer(
  tree,
  linked.reduce((at, { step }) => at.follow(step), root),
  render,
);

const surface = new Surface(find(".table"), tree, explorer, render);
const moveList = new MoveList(find("#moves"), choose);
const graph = new Graph(find("#graph"), choose);
const storedLine = nodesOf({ ...tree, steps: storedSteps })[0].line();
const adviser = new Adviser(
  explorer,
  () => root.along(storedLine),
  () => {
    graph.flag([...adviser.mistakes.keys()]);
    render();
  },
);
const links = new Links(query);
const comment = /** @type {HTMLTextAreaElement} */ (find("#comment"));
const stepper = new Stepper(find(".table"), {
  get index() {
    return explorer.path.length - 1;
  },
  get last() {
    return explorer.line.length - 1;
  },
  goTo: (index) => explorer.show(explorer.line[index] ?? root),
  captures: (index) => Boolean(explorer.line[index]?.layer.realms.length),
});
/** @type {Node | null} */
let described = null;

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
  const { node, path } = explorer;
  const showsPools = isOn("#show-pools") || node.step.pools !== undefined;
  if (showsPools || tree.variant === "territory") explorer.wantRuling();
  const count = showsPools ? explorer.ruling?.count : undefined;
  surface.board.numberMoves(isOn("#show-numbers"));
  const pools = outlines(node.step.pools ?? count?.pools ?? []);
  surface.draw(explorer.layers, { marks: [...pools, ...adviser.marks()] });
  setContent(find("#count"), count && tree.variant === "territory" ? countTally(count) : []);
  stepper.draw();
  if (node !== described) describe(node, path);
}

/**
 * @param {Node} node
 * @param {Node[]} path
 */
function describe(node, path) {
  const { step, parent } = node;
  if (described && step.kind && parent) {
    surface.announce(describeTurn(step, parent.step.score, step.score));
  }
  described = node;
  showSeats({ turn: step.to_move, score: step.score }, null);
  /** @param {Colour} colour */
  const left = (colour) =>
    path.findLast(({ step }) => step.kind && step.colour === colour)?.step.left ?? null;
  showClocks({ blue: left("blue"), red: left("red"), running: null, starts_at: 0 }, 0);
  comment.value = step.comment ?? "";
  moveList.mark(node);
  graph.mark(path);
  links.show(path);
  for (const button of findAll(".if-variation")) button.hidden = !forkOf(node);
  find("#remove").hidden = !parent;
}

/** @param {Node} node gives the first move of its path that leaves the main line */
function forkOf(node) {
  return node.path().find((each) => each.parent && each.parent.children[0] !== each);
}

function rebuild() {
  moveList.rebuild(root);
  graph.rebuild(root.line());
  graph.flag([...adviser.mistakes.keys()]);
  described = null;
}

/** @param {(node: Node) => Node} change returns the node to show */
function edit(change) {
  const next = change(explorer.node);
  keeper.changed();
  rebuild();
  choose(next);
}

function listen() {
  explorer.played = (_, isNew) => (isNew ? edit((node) => node) : stepper.pause());
  keeper.saved = () => links.countAlong(root.line());
  comment.addEventListener("focus", () => stepper.pause());
  comment.addEventListener("input", () => {
    explorer.node.step.comment = comment.value;
    keeper.changed();
    moveList.noteComment(explorer.node);
  });
  onClick("#remove", () =>
    edit((node) => {
      node.remove();
      return node.parent ?? root;
    }),
  );
  onClick("#promote", () =>
    edit((node) => {
      node.makeMainLine();
      return node;
    }),
  );
  onClick("#back-to-main", () => choose(forkOf(explorer.node)?.parent ?? explorer.node));
  onClick("#stop", () => explorer.stop(explorer.node.step.to_move));
  onClick("#show-pools, #show-numbers", render);
  document.addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const others = explorer.node.parent?.children ?? [];
    if (!way || others.length < 2 || event.defaultPrevented || isTyping(event)) return;
    event.preventDefault();
    choose(others.at((others.indexOf(explorer.node) + way) % others.length) ?? root);
  });
  stepper.followWheelOver(surface.board.element);
  copyOnClick(find("#copy"), find("#link"));
}

links.countAlong(storedLine);
listen();
rebuild();
render();
