import { ChatBox } from "../chat/chat-box.js";
import { find, findAll, pageData, setContent, showLine } from "../lib/dom.js";
import { showClocks, showRatingChanges, showSeats } from "../play/seats.js";
import { describeTurn } from "../play/speech.js";
import { Stepper } from "../play/stepper.js";
import { Surface } from "../play/surface.js";
import { outlines } from "../play/tally.js";
import { Actions } from "./actions.js";
import { LiveGame } from "./live-game.js";
import { showNicks } from "./nicks.js";
import { OfferSign } from "./offer-sign.js";
import { lookingBack, standingOffer } from "./prompts.js";
import { signalEvent, signalTurn } from "./signals.js";
import { audience, connectionTrouble, countdown, status } from "./status.js";

/** @type {{table: Table, events: GameEvent[]} & import("./status.js").Labels} */
const { table, events, ...labels } = pageData("page-data");
const chat = new ChatBox(find("#chat"), (command) => game.connection.ask(command));
/** @type {LiveGame} */
const game = new LiveGame(table, events, {
  changed: render,
  opened: () => chat.opened(),
  message: (message) => {
    if (message.type === "presence") showNicks(message.nicks);
    chat.receive(message);
  },
  happened: (event, before) => {
    signalEvent(game, event);
    if (event.kind !== "move" && event.kind !== "stop") return;
    surface.announce(describeTurn(event, before.score, event.score));
  },
});
const surface = new Surface(find(".table"), table, game, render);
const offerSign = new OfferSign(find("#unseen-offer"), find("#prompt"));
const actions = table.you && new Actions(game, surface.mover, render);
const stepper = new Stepper(find(".table"), {
  get index() {
    return game.lookingAt ?? this.last;
  },
  get last() {
    return game.layers.length - 1;
  },
  goTo(index) {
    game.lookingAt = index === this.last ? null : index;
    render();
  },
  captures: (index) => Boolean(game.layers[index]?.realms.length),
});

function render() {
  const { lookingAt, summary, end, layers } = game;
  const isPast = lookingAt !== null;
  const offer = standingOffer(game);
  const shown = surface.draw(isPast ? layers.slice(0, lookingAt + 1) : layers, {
    marks: outlines((!isPast && end?.count?.pools) || []),
    question: lookingBack(game) ?? actions?.question(),
    news: offer,
  });
  const isForMe = table.you && summary.offer?.colour !== table.you;
  offerSign.follow(isForMe ? offer : null, offer === shown);
  stepper.draw();
  const score = (isPast && game.scores[lookingAt]) || end?.count?.totals || summary.score;
  showSeats({ turn: summary.turn, score }, end ? null : game.presence);
  showRatingChanges(end?.ratings);
  for (const stakes of findAll("#stakes")) stakes.hidden = Boolean(end) || summary.moves > 4;
  showLine(find("#watching"), audience(game.presence));
  showLine(find("#connection"), connectionTrouble(game));
  find("#post-game").hidden = !end;
  tick();
}

function tick() {
  showClocks(game.summary.clock, game.time.now());
  setContent(find("#status"), status(game, labels));
  showLine(find("#countdown"), countdown(game));
  actions?.draw();
  signalTurn(game);
}

render();
setInterval(tick, 100);
