import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, pageData, setContent, showOrHideText } from "../lib/dom.js";
import { PlayableBoard } from "../play/playable-board.js";
import { ringMarks } from "../play/score-table.js";
import { describeTurn } from "../play/screen-reader.js";
import { showClocks, showRatingChanges, showSeats } from "../play/seats.js";
import { Stepper } from "../play/stepper.js";
import { Actions } from "./actions.js";
import { alertOnEvent, alertOnTurn } from "./alerts.js";
import { LiveGame } from "./live-game.js";
import { showNicks } from "./nicks.js";
import { OfferBanner } from "./offer-banner.js";
import { historyPrompt, offerPrompt } from "./prompts.js";
import { countdownText, offlineText, spectatorsText, statusContent } from "./status.js";

const TICK_MS = 100;

/** @type {{table: Table, events: GameEvent[]} & import("./status.js").Labels} */
const { table, events, ...labels } = pageData("page-data");
const chat = new ChatBox(find("#chat"), (command) => game.connection.request(command));
/** @type {LiveGame} */
const game = new LiveGame(table, events, {
  onChange: render,
  onOpen: () => chat.onOpen(),
  onMessage: (message) => {
    if (message.type === "presence") showNicks(message.nicks);
    chat.receive(message);
  },
  onEvent: (event, before) => {
    alertOnEvent(game, event);
    if (event.kind !== "move" && event.kind !== "stop") return;
    playableBoard.announce(describeTurn(event, before.score, event.score));
  },
});
const playableBoard = new PlayableBoard(find(".table"), table, game, render);
const offerBanner = new OfferBanner(find("#unseen-offer"), find("#prompt"));
const actions = table.you && new Actions(game, playableBoard.moveInput, render);
const stepper = new Stepper(find(".table"), {
  get index() {
    return game.viewedTurn ?? this.last;
  },
  get last() {
    return game.layers.length - 1;
  },
  goTo(index) {
    game.viewedTurn = index === this.last ? null : index;
    render();
  },
  captures: (index) => Boolean(game.layers[index]?.realms.length),
});

function render() {
  const { viewedTurn, summary, end, layers } = game;
  const isPast = viewedTurn !== null;
  const offer = offerPrompt(game);
  const shown = playableBoard.draw(isPast ? layers.slice(0, viewedTurn + 1) : layers, {
    marks: ringMarks((!isPast && end?.count?.pools) || []),
    question: historyPrompt(game) ?? actions?.currentPrompt(),
    notice: offer,
  });
  const isForMe = table.you && summary.offer?.colour !== table.you;
  offerBanner.update(isForMe ? offer : null, offer === shown);
  stepper.draw();
  const score = (isPast && game.scores[viewedTurn]) || end?.count?.totals || summary.score;
  showSeats({ turn: summary.turn, score }, end ? null : game.presence);
  showRatingChanges(end?.ratings);
  for (const stakes of findAll("#stakes")) stakes.hidden = Boolean(end) || summary.moves > 4;
  showOrHideText(find("#watching"), spectatorsText(game.presence));
  showOrHideText(find("#connection"), offlineText(game));
  find("#post-game").hidden = !end;
  tick();
}

function tick() {
  showClocks(game.summary.clock, game.time.now());
  setContent(find("#status"), statusContent(game, labels));
  showOrHideText(find("#countdown"), countdownText(game));
  actions?.draw();
  alertOnTurn(game);
}

render();
setInterval(tick, TICK_MS);
