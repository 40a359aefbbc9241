import { html } from "../lib/dom.js";
import { formatResult, formatText } from "../lib/format.js";
import { opponentOf, pointsIn } from "../lib/notation.js";
import { ringMarks, scoreTable } from "../play/score-table.js";
import { boldLine, countContent, resultLine } from "./prompts.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * @typedef {OfferKind | "stop" | "resign"} Intent
 * @typedef {Pick<Prompt, "body" | "details" | "marks">} PromptContent
 */

/**
 * Returns the prompt that shows what an action would do, and sends it once it is confirmed.
 * @param {Intent} intent
 * @param {LiveGame} game
 * @param {() => void} dismiss
 * @returns {Prompt}
 */
export function confirmationPrompt(intent, game, dismiss) {
  const [title = "", label = ""] = {
    resign: [gettext("Resign this game?"), gettext("Yes, resign")],
    takeback: [gettext("Ask to take back your last move?"), gettext("Send the request")],
    draw: [gettext("Offer a draw?"), gettext("Send the offer")],
    end: [gettext("End with the score as it stands?"), gettext("Send the offer")],
    count: [gettext("Propose this count?"), gettext("Send the offer")],
    stop: [gettext("Press STOP?"), gettext("Yes, STOP")],
  }[intent];
  const keepPlaying = { label: gettext("Keep playing"), action: dismiss };
  const content = contentOf(intent, game);
  if (!content) {
    const body = [html("p", {}, gettext("Waiting for the server…"))];
    return { title, body, choices: [keepPlaying] };
  }
  const command = commandOf(intent, game.summary);
  const action = () => {
    dismiss();
    game.send(command);
  };
  const body = [...content.body, ...offerWarning(intent, game)];
  const choices = [{ label, action }, keepPlaying];
  return { ...content, title, body, choices, decides: "confirmation" };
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
 * @returns {PromptContent | null} null while it waits for an answer from the server
 */
function contentOf(intent, game) {
  const { position, score } = game.summary;
  if (intent === "resign" || intent === "draw") return { body: [] };
  if (game.pendingMove) return null;
  if (intent === "takeback") return { body: [] };
  if (intent === "end") return { body: [resultLine(score.blue - score.red)] };
  const { preview } = game;
  if (preview?.position !== position || preview.kind !== intent) return null;
  return preview.kind === "count" ? countContent(preview.count) : stopContent(preview, game);
}

/**
 * Returns a line on what a new offer does to the open one, if anything. Only one offer is open at a
 * time, so a new one either accepts it or ends it.
 * @param {Intent} intent
 * @param {LiveGame} game
 */
function offerWarning(intent, { summary: { offer }, table }) {
  if (!offer || intent === "resign" || intent === "stop") return [];
  const isSame = offer.kind === intent;
  if (offer.colour === table.you) {
    return isSame ? [] : [html("p", {}, gettext("This withdraws your other offer."))];
  }
  return isSame && intent !== "takeback"
    ? [boldLine(gettext("Your opponent offers the same, so this ends the game."))]
    : [boldLine(gettext("This declines your opponent's offer."))];
}

/**
 * @param {StopPreview} stop
 * @param {LiveGame} game
 * @returns {PromptContent}
 */
function stopContent(stop, { summary, stopped, isCorrespondence }) {
  const { cost, end, colour } = stop;
  const opponent = opponentOf(colour);
  if (end && stopped.length) {
    return { body: [boldLine(`${gettext("This ends the game.")} ${formatResult(end)}.`)] };
  }
  const scores = scoreTable([
    [gettext("Now"), summary.score],
    [gettext("After STOP"), stop.score],
  ]);
  const ghosts = pointsIn(stop.dots).map((point) => ({ point, style: `dot ${opponent} ghost` }));
  const marks = [...ringMarks(stop.realms), ...ghosts];
  const costText = cost
    ? formatText(ngettext("It costs you %(lost)s dot.", "It costs you %(lost)s dots.", cost), {
        lost: cost,
      })
    : gettext("It costs you no dots.");
  if (!end) {
    const whatFollows = isCorrespondence
      ? gettext("You place no more dots. Your opponent gets one move's time for theirs.")
      : gettext("You place no more dots. Your opponent gets four minutes for theirs.");
    return { body: [boldLine(costText)], details: [scores, html("p", {}, whatFollows)], marks };
  }
  const headline =
    end.winner === opponent
      ? gettext("You lose the game at once.")
      : gettext("This ends the game.");
  const details = [scores, html("p", {}, `${costText} ${formatResult(end)}.`)];
  return { body: [boldLine(headline)], details, marks };
}
