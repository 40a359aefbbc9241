import { html } from "../lib/dom.js";
import { colourName, formatResultOfLead, formatText } from "../lib/format.js";
import { countTable, ringMarks } from "../play/score-table.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * Returns the prompt for the open offer, or null once the player has answered it or moved.
 * @param {LiveGame} game
 * @returns {Prompt | null}
 */
export function offerPrompt(game) {
  const { offer, score } = game.summary;
  if (!offer || offer.seq === game.answeredOffer || game.pendingMove) return null;
  const { count, move = 0 } = /** @type {OfferEvent} */ (game.events[offer.seq - 1]);
  const titles = {
    draw: gettext("%(colour)s offers a draw"),
    count: gettext("%(colour)s proposes a count"),
    end: gettext("%(colour)s proposes to end"),
    takeback: gettext("%(colour)s asks to take back move %(move)s"),
  };
  /** @type {(label: string, type: "accept" | "decline") => Prompt["choices"][0]} */
  const answer = (label, type) => ({ label, action: () => game.send({ type, offer: offer.seq }) });
  const isOwn = game.table.you === offer.colour;
  const choices = isOwn
    ? [answer(gettext("Withdraw"), "decline")]
    : [answer(gettext("Accept"), "accept"), answer(gettext("Decline"), "decline")];
  const content = count
    ? countContent(count)
    : { body: offer.kind === "end" ? [resultLine(score.blue - score.red)] : [] };
  return {
    ...content,
    title: formatText(titles[offer.kind], { colour: colourName(offer.colour), move }),
    body: [...content.body, ...(isOwn ? [] : replacedOfferNote(game, offer.seq))],
    choices: game.table.you ? choices : [],
    ...(isOwn ? { isReminder: true } : { decides: "offer" }),
  };
}

/**
 * Returns a line that names the offer which the one at `seq` replaced, if any.
 * @param {LiveGame} game
 * @param {number} seq
 */
function replacedOfferNote({ events, table }, seq) {
  const earlier = events[seq - 2]?.offer;
  if (!earlier) return [];
  if (earlier.colour === table.you) return [boldLine(gettext("This replaces your offer."))];
  const lines = {
    draw: gettext("This replaces the offer of a draw."),
    count: gettext("This replaces the proposed count."),
    end: gettext("This replaces the proposal to end."),
    takeback: gettext("This replaces the takeback request."),
  };
  return [boldLine(lines[earlier.kind])];
}

/**
 * Returns the prompt that is shown while the player views an earlier position.
 * @param {LiveGame} game
 * @returns {Prompt | null}
 */
export function historyPrompt(game) {
  if (game.viewedTurn === null) return null;
  const back = () => {
    game.viewedTurn = null;
  };
  return {
    title: gettext("You are viewing an earlier move"),
    body: [],
    choices: [{ label: gettext("Return to the game"), action: back }],
    isReminder: true,
  };
}

/**
 * Returns a prompt's result line, table and marks for a count.
 * @param {Count} count
 */
export function countContent(count) {
  const marks = ringMarks(count.pools);
  return { body: [resultLine(count.lead)], details: countTable(count), marks };
}

/** @param {number} lead Blue's lead */
export function resultLine(lead) {
  return boldLine(formatResultOfLead(lead));
}

/** @param {string} text */
export function boldLine(text) {
  return html("p", {}, html("b", {}, text));
}
