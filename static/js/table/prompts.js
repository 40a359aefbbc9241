import { html } from "../lib/dom.js";
import { colourName, fill, resultOfLead } from "../lib/words.js";
import { countTally, outlines } from "../play/tally.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * @param {LiveGame} game
 * @returns {Prompt | null} nothing once the player has answered it, by a button or with a move
 */
export function standingOffer(game) {
  const { offer, score } = game.summary;
  if (!offer || offer.seq === game.answeredOffer || game.pendingMove) return null;
  const { count, move = 0 } = game.offerEvent ?? {};
  const titles = {
    draw: gettext("%(colour)s offers a draw"),
    count: gettext("%(colour)s proposes a count"),
    end: gettext("%(colour)s proposes to end"),
    takeback: gettext("%(colour)s asks to take back move %(move)s"),
  };
  /** @type {(label: string, type: "accept" | "decline") => Prompt["choices"][0]} */
  const answer = (label, type) => ({ label, act: () => game.send({ type, offer: offer.seq }) });
  const isOwn = game.table.you === offer.colour;
  const choices = isOwn
    ? [answer(gettext("Withdraw"), "decline")]
    : [answer(gettext("Accept"), "accept"), answer(gettext("Decline"), "decline")];
  const outlook = count
    ? showingCount(count)
    : { body: offer.kind === "end" ? [resultLine(score.blue - score.red)] : [] };
  return {
    ...outlook,
    title: fill(titles[offer.kind], { colour: colourName(offer.colour), move }),
    body: [...outlook.body, ...(isOwn ? [] : whatItReplaced(game, offer.seq))],
    choices: game.table.you ? choices : [],
    isReminder: isOwn,
  };
}

/**
 * @param {LiveGame} game
 * @param {number} seq of an offer
 */
function whatItReplaced({ events, table }, seq) {
  const earlier = events[seq - 2]?.offer;
  if (!earlier) return [];
  if (earlier.colour === table.you) return [keyLine(gettext("This replaces your offer."))];
  const lines = {
    draw: gettext("This replaces the offer of a draw."),
    count: gettext("This replaces the proposed count."),
    end: gettext("This replaces the proposal to end."),
    takeback: gettext("This replaces the takeback request."),
  };
  return [keyLine(lines[earlier.kind])];
}

/**
 * @param {LiveGame} game
 * @returns {Prompt | null}
 */
export function lookingBack(game) {
  if (game.lookingAt === null) return null;
  const back = () => {
    game.lookingAt = null;
  };
  return {
    title: gettext("You are looking back"),
    body: [],
    choices: [{ label: gettext("Return to the game"), act: back }],
    isReminder: true,
  };
}

/** @param {Count} count */
export function showingCount(count) {
  const marks = outlines(count.pools);
  return { body: [resultLine(count.lead)], details: countTally(count), marks };
}

/** @param {number} lead Blue's */
export function resultLine(lead) {
  return keyLine(resultOfLead(lead));
}

/** @param {string} text */
export function keyLine(text) {
  return html("p", {}, html("b", {}, text));
}
