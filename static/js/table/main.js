import { Board } from "../board/board.js";
import { followPointer } from "../board/pointer.js";
import { find, findAll, pageData, setContent, setText } from "../lib/dom.js";
import { fill } from "../lib/words.js";
import { LiveGame } from "./live-game.js";
import { Mover } from "./mover.js";
import { PromptBox } from "./prompt-box.js";
import { confirmation, planInProgress, standingOffer } from "./prompts.js";
import { showClocks, showSeats } from "./seats.js";
import { countdown, status } from "./status.js";
import { outlines } from "./tally.js";

/** @import { Intent } from "./prompts.js" */

/** @type {{table: Table, events: GameEvent[], endings: Record<string, string>}} */
const { table, events, endings } = pageData("page-data");
const board = new Board(find("#board"), table);
const game = new LiveGame(table, events, render);
const mover = table.you && new Mover(game, board, table.you);
const promptBox = new PromptBox(find("#prompt"), render);

/** @type {Intent | null} */
let intent = null;
/** @type {number | null} the position whose preview was last asked for */
let previewed = null;

function dismiss() {
  intent = previewed = null;
}

function currentPrompt() {
  if (game.end) return null;
  if (intent) return confirmation(intent, game, dismiss);
  return (mover && game.isMyMove && planInProgress(mover)) || standingOffer(game);
}

/** Asks again whenever a move comes, so that the figures shown are never out of date. */
function keepPreviewFresh() {
  if (game.end || previewed === game.summary.position) return;
  if (intent !== "count" && intent !== "stop") return;
  previewed = game.summary.position;
  game.send({ type: "preview", kind: intent });
}

function render() {
  keepPreviewFresh();
  board.show(game.layers);
  const prompt = currentPrompt();
  const pools = outlines(game.end?.count?.pools ?? []);
  board.mark([...pools, ...(prompt?.marks ?? []), ...(mover ? mover.marks() : [])]);
  board.element.classList.toggle("playable", game.isMyMove);
  promptBox.show(prompt);
  showSeats(game.summary, game.end ? null : game.presence);
  setContent(find("#status"), status(game, endings));
  showLine("#refusal", game.refusal);
  const count = game.end ? 0 : (game.presence?.watching ?? 0);
  showLine("#watching", count ? fill(gettext("Watching: %(count)s"), { count }) : "");
  find("#connection").hidden = !game.isTroubled;
  find("#afterwards").hidden = !game.end;
  if (table.you) {
    find("#actions").hidden = Boolean(game.end || intent);
    for (const stop of findAll("[data-action=stop]")) stop.hidden = game.stopped[0] === table.you;
  }
  tick();
}

function tick() {
  showClocks(game.summary.clock, game.time.now());
  showLine("#countdown", countdown(game));
}

/**
 * @param {string} selector
 * @param {string} text
 */
function showLine(selector, text) {
  const line = find(selector);
  line.hidden = !text;
  setText(line, text);
}

/** @param {Mover} mover */
function listen(mover) {
  followPointer(board, {
    pick: (point) => {
      if (game.isMyMove) dismiss();
      mover.pick(point);
      render();
    },
    hover: (point) => {
      mover.hovered = point;
      render();
    },
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    dismiss();
    mover.cancel();
    game.refusal = "";
    render();
  });
  for (const button of findAll("[data-action]")) {
    button.addEventListener("click", () => {
      intent = /** @type {Intent} */ (button.dataset.action);
      render();
    });
  }
}

find(".table").style.setProperty("--aspect", `${board.aspect}`);
if (mover) listen(mover);
render();
setInterval(tick, 100);
