import { html } from "../lib/dom.js";
import { opponentOf, pointsIn } from "../lib/notation.js";
import { fill, resultOf } from "../lib/words.js";
import { outlines, tally } from "../play/tally.js";
import { keyLine, resultLine, showingCount } from "./prompts.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * @typedef {OfferKind | "stop" | "resign"} Intent
 * @typedef {Pick<Prompt, "body" | "details" | "marks">} Outlook
 */

/**
 * What pressing a button would do, shown before anything is sent.
 * @param {Intent} intent
 * @param {LiveGame} game
 * @param {() => void} dismiss
 * @returns {Prompt}
 */
export function confirmation(intent, game, dismiss) {
  const [title = "", label = ""] = {
    resign: [gettext("Resign this game?"), gettext("Yes, resign")],
    takeback: [gettext("Ask to take back your last move?"), gettext("Send the request")],
    draw: [gettext("Offer a draw?"), gettext("Send the offer")],
    end: [gettext("End with the score as it stands?"), gettext("Send the offer")],
    count: [gettext("Propose this count?"), gettext("Send the offer")],
    stop: [gettext("Press STOP?"), gettext("Yes, STOP")],
  }[intent];
  const keepPlaying = { label: gettext("Keep playing"), act: dismiss };
  const outlook = outlookOf(intent, game);
  if (!outlook) {
    const body = [html("p", {}, gettext("Waiting for the server…"))];
    return { title, body, choices: [keepPlaying] };
  }
  const command = commandOf(intent, game.summary);
  const act = () => {
    dismiss();
    game.send(command);
  };
  const body = [...outlook.body, ...effectOnOffer(intent, game)];
  return { ...outlook, title, body, choices: [{ label, act }, keepPlaying] };
}

/**
 * @param {Intent} intent
 * @param {Summary} summary
 * @returns {Command}
 */
function commandOf(intent, { position, offer }) {
  if (intent === "resign") return { type: "resign" };
  if (intent === "stop") return { type: "stop", position };
  const replaces = offer?.seq ?? 0;
  return { type: "offer", kind: intent, replaces, ...(intent !== "draw" && { position }) };
}

/**
 * @param {Intent} intent
 * @param {LiveGame} game
 * @returns {Outlook | null} nothing while it depends on an answer that is on its way
 */
function outlookOf(intent, game) {
  const { position, score } = game.summary;
  if (intent === "resign" || intent === "draw") return { body: [] };
  if (game.pendingMove) return null;
  if (intent === "takeback") return { body: [] };
  if (intent === "end") return { body: [resultLine(score.blue - score.red)] };
  const { preview } = game;
  if (preview?.position !== position || preview.kind !== intent) return null;
  return preview.kind === "count" ? showingCount(preview.count) : showingStop(preview, game);
}

/**
 * One offer stands at a time, so a new one either accepts the opponent's or ends it.
 * @param {Intent} intent
 * @param {LiveGame} game
 */
function effectOnOffer(intent, { summary: { offer }, table }) {
  if (!offer || intent === "resign" || intent === "stop") return [];
  if (offer.colour === table.you) {
    return offer.kind === intent
      ? []
      : [html("p", {}, gettext("This withdraws your other offer."))];
  }
  const isAgreement = offer.kind === intent && intent !== "takeback";
  return [
    keyLine(
      isAgreement
        ? gettext("Your opponent offers the same, so this ends the game.")
        : gettext("This declines your opponent's offer."),
    ),
  ];
}

/**
 * @param {Preview & {kind: "stop"}} stop
 * @param {LiveGame} game
 * @returns {Outlook}
 */
function showingStop(stop, { summary, stopped }) {
  const { cost, end, colour } = stop;
  const opponent = opponentOf(colour);
  if (end && stopped.length) {
    return { body: [keyLine(`${gettext("This ends the game.")} ${resultOf(end)}.`)] };
  }
  const scores = tally([
    [gettext("Now"), summary.score],
    [gettext("After STOP"), stop.score],
  ]);
  const ghosts = pointsIn(stop.dots).map((point) => ({ point, style: `dot ${opponent} ghost` }));
  const marks = [...outlines(stop.realms), ...ghosts];
  const price = cost
    ? fill(ngettext("It costs you %(lost)s dot.", "It costs you %(lost)s dots.", cost), {
        lost: cost,
      })
    : gettext("It costs you no dots.");
  if (!end) {
    const sequel = gettext("You place no more dots. Your opponent gets four minutes for theirs.");
    return { body: [keyLine(price)], details: [scores, html("p", {}, sequel)], marks };
  }
  const verdict =
    end.winner === opponent
      ? gettext("You lose the game at once.")
      : gettext("This ends the game.");
  const details = [scores, html("p", {}, `${price} ${resultOf(end)}.`)];
  return { body: [keyLine(verdict)], details, marks };
}
