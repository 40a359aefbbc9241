import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, pageData, setContent, showOrHideText } from "../lib/dom.js";
import { coordsOf } from "../lib/notation.js";
import { setPageTitle } from "../lib/notifications.js";
import { retireTip } from "../lib/tips.js";
import { PlayableBoard } from "../play/playable-board.js";
import { ringMarks } from "../play/score-table.js";
import { describeTurn } from "../play/screen-reader.js";
import { showClocks, showNicks, showRatingChanges, showSeats } from "../play/seats.js";
import { Stepper } from "../play/stepper.js";
import { alertOnEvent, alertOnTurn } from "./alerts.js";
import { bindBanners, showOfferBanner } from "./banners.js";
import { LiveCountBox } from "./live-count.js";
import { LiveGame } from "./live-game.js";
import { outcomeContent } from "./outcome.js";
import { historyPrompt, offerPrompt } from "./prompts.js";
import { countdownText, offlineText, spectatorsContent, statusContent } from "./status.js";

const TICK_MS = 100;

/** @type {{table: Table, events: GameEvent[], tree?: TreeJson, lines?: string[][], timeToComeMs: number | null} & import("./outcome.js").Labels} */
const { table, events, tree, lines, timeToComeMs, ...labels } = pageData("page-data");
// A spectator has a variation. A correspondence player also has conditional moves and notes.
// Each reader loads only their own parts, which games/table.html preloads.
const [forPlayer, forVariation, forLines, forNotes] = await Promise.all([
  table.you && import("./actions.js"),
  tree && import("./variation.js"),
  lines && import("./conditional-moves.js"),
  lines && import("./notes.js"),
]);
const [chat] = findAll("#chat").map(
  (box) => new ChatBox(box, (command) => game.connection.request(command)),
);
/** @type {LiveGame} */
const game = new LiveGame(table, events, {
  onChange: render,
  onOpen: () => {
    chat?.onOpen();
    liveCount?.subscribe();
  },
  onMessage: (message) => {
    if (message.type === "presence") setPageTitle(showNicks(message).join(" – "));
    chat?.receive(message);
    liveCount?.receive(message);
  },
  onEvent: (event, before) => {
    alertOnEvent(game, event);
    if (event.kind !== "move" && event.kind !== "stop") return;
    if (event.colour === table.you && event.realms.length && table.variant === "territory")
      retireTip("capture");
    playableBoard.announce(describeTurn(event, before.score, event.score));
  },
});
game.timeToComeMs = timeToComeMs ?? Infinity;
game.confirmsEveryMove = Boolean(lines);
const root = find(".table");
const [liveCount] = findAll("#live-count").map((box) => new LiveCountBox(box, game));
const variation = tree && forVariation && new forVariation.Variation(game, tree);
const conditionalMoves =
  variation && lines && forLines && new forLines.ConditionalMoves(game, variation, lines);
forNotes?.bindNotes();
const playableBoard = new PlayableBoard(root, table, game, render);
const { board, moveInput } = playableBoard;
const actions = forPlayer && new forPlayer.Actions(game, moveInput, onAction);
const stepper = new Stepper(root, () => variation?.line ?? gameLine());

function onAction() {
  if (actions?.currentPrompt()) variation?.close();
  render();
}

/** @returns {import("../play/stepper.js").Line} */
function gameLine() {
  const last = game.turns.length;
  return {
    index: game.viewedTurn ?? last,
    last,
    goTo(index) {
      game.viewedTurn = index === last ? null : index;
      render();
    },
    captures: (index) => Boolean(game.layers[index]?.realms.length),
  };
}

/**
 * Draws the board with its prompt, and returns the prompt and the score of what is shown.
 * @param {import("../play/prompt-box.js").Prompt | null} offer
 */
function drawPosition(offer) {
  const explorer = variation?.explorer;
  if (explorer) {
    if (game.variant === "territory") explorer.requestRuling();
    const fallback = variation.prompt(conditionalMoves?.choices() ?? []);
    const prompt = playableBoard.draw(explorer.layers, { fallback });
    return { prompt, score: explorer.node.step.score };
  }
  const { viewedTurn, end, layers } = game;
  const count = viewedTurn === null ? (end?.count ?? liveCount?.count) : undefined;
  const prompt = playableBoard.draw(layers.slice(0, (viewedTurn ?? layers.length) + 1), {
    marks: ringMarks(count?.pools ?? []),
    question: historyPrompt(game) ?? actions?.currentPrompt(),
    fallback: offer,
  });
  return { prompt, score: count?.totals ?? game.viewed.score };
}

function render() {
  const { summary, end } = game;
  root.classList.toggle("ended", Boolean(end));
  root.classList.toggle("offline", game.isOffline);
  root.classList.toggle("my-turn", table.you !== null && summary.turn === table.you);
  moveInput.target = variation?.moveTarget ?? game;
  const offer = offerPrompt(game);
  const { prompt, score } = drawPosition(offer);
  showOfferBanner(table.you && summary.offer?.colour !== table.you ? offer : null, prompt);
  const needsWholeBoard = (end && !variation?.explorer) || prompt?.marks;
  board.viewport.autoZoom(board.lastMove && !needsWholeBoard ? coordsOf(board.lastMove) : null);
  stepper.draw();
  showSeats({ turn: summary.turn, score }, end || game.isCorrespondence ? null : game.presence);
  find(".slot > .sheet").className = `sheet ${end?.winner ?? summary.turn ?? ""}`;
  showRatingChanges(end?.ratings);
  for (const stakes of findAll("#stakes")) stakes.hidden = Boolean(end) || summary.moves > 4;
  find("#watching").hidden = !game.presence?.watching;
  setContent(find("#watching"), spectatorsContent(game.presence));
  showOrHideText(find("#connection"), offlineText(game));
  find("#post-game").hidden = !end;
  find("#gone-over").hidden = !game.presence?.is_gone_over;
  for (const form of findAll("#commentate")) form.hidden = Boolean(end);
  // Against the computer, a result has its own button for the next game.
  const hasNextLevel = table.computer && end?.ending !== "aborted";
  for (const form of findAll("#rematch")) form.hidden = Boolean(end?.cause || hasNextLevel);
  for (const form of findAll(".next-level"))
    form.hidden = !end || end.ending === "aborted" || form.dataset.winner !== (end.winner ?? "");
  for (const link of findAll("#next-game"))
    link.classList.toggle("primary", summary.turn !== table.you);
  conditionalMoves?.draw();
  liveCount?.draw();
  tick();
}

function tick() {
  showClocks(game.summary.clock, game.offlineSince ?? game.time.now(), !game.isCorrespondence);
  const { isZoomed } = board.viewport;
  setContent(
    find("#status"),
    game.end ? outcomeContent(game.end, table.you, labels) : statusContent(game, isZoomed),
  );
  showOrHideText(find("#countdown"), countdownText(game));
  actions?.draw();
  alertOnTurn(game);
}

bindBanners((banner) => {
  if (banner.id === "refusal") moveInput.target.refusal = "";
  if (banner.id === "unread") banner.hidden = true;
  render();
});
render();
setInterval(tick, TICK_MS);
