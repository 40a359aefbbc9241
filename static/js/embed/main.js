// A board in another site's page. It must touch no storage, which a browser may deny to a frame.

import { Board } from "../board/board.js";
import { find, html, pageData, setText } from "../lib/dom.js";
import { COLOURS } from "../lib/notation.js";
import { describeTurn } from "../play/screen-reader.js";
import { showSeats } from "../play/seats.js";
import { Stepper } from "../play/stepper.js";
import { describeMark, showAnnotations } from "../study/annotations.js";
import { formatNumber, labelOf } from "../study/labels.js";
import { layersOf } from "../study/layers.js";
import { isTurn, nodesOf } from "../study/tree.js";
import { FollowedGame } from "./followed-game.js";

/** @import { TreeNode } from "../study/tree.js" */

/** @type {EmbedData} */
const data = pageData("embed-data");
const nodes = nodesOf(data.tree);
const [root] = nodes;
const board = new Board(find("#board"), data.tree);
let node = nodes[data.shown] ?? root;
let line = node.line();
const game = data.game && new FollowedGame(data.game, nodes[data.end] ?? root, onGameChange);
const stepper = new Stepper(find(".embed"), () => ({
  index: line.indexOf(node),
  last: line.length - 1,
  goTo(index) {
    node = line[index] ?? root;
    draw();
  },
  captures: (index) => Boolean(line[index]?.captures),
}));

/** @param {TreeNode} latest */
function onGameChange(latest) {
  const wasAtEnd = node === line.at(-1);
  line = latest.path();
  // A reader who is looking back stays there, unless that move was taken back.
  if (wasAtEnd || !line.includes(node)) node = latest;
  draw();
}

function draw() {
  const { step } = node;
  board.show(layersOf(node.path()));
  showAnnotations(board, step.marks);
  const isOver = Boolean(game?.result) && node === game?.latest;
  const score = (isOver && game?.finalScore) || step.score;
  showSeats({ turn: isOver ? null : step.to_move, score: step.score }, null);
  for (const side of COLOURS) setText(find(`#seat-${side} .captured`), formatNumber(score[side]));
  setText(find("#status"), game?.status ?? "");
  setText(find("#comment"), step.comment ?? "");
  const turn = isTurn(step) ? describeTurn(step, (node.parent ?? root).step.score, step.score) : "";
  setText(find("#described"), [turn, ...(step.marks ?? []).map(describeMark)].join(" "));
  const variations = node.children.length > 1 ? node.children : [];
  find("#variations").replaceChildren(...variations.map(variationButton));
  stepper.draw();
}

/** @param {TreeNode} child */
function variationButton(child) {
  const onclick = () => {
    stepper.pause();
    [node, line] = [child, child.line()];
    draw();
    find("[data-step=forward]").focus();
  };
  return html("button", { onclick }, labelOf(child.step));
}

const hasNotes = nodes.some(({ step, children }) => step.comment || children.length > 1);
find(".notes").classList.toggle("roomy", hasNotes || Boolean(document.querySelector(".chapters")));
document.documentElement.toggleAttribute("data-ready", true);
draw();
