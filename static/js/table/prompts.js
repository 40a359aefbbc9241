import { html } from "../lib/dom.js";
import { opponentOf, pointsIn } from "../lib/notation.js";
import { colourName, fill, resultOfLead } from "../lib/words.js";
import { countTally, outlines, tally } from "../play/tally.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * @typedef {OfferKind | "stop" | "resign"} Intent
 */

/**
 * What pressing a button would do, shown before anything is sent.
 * @param {Intent} intent
 * @param {LiveGame} game
 * @param {() => void} dismiss
 * @returns {Prompt | null} nothing while the server's preview is on its way
 */
export function confirmation(intent, game, dismiss) {
  const { position, score } = game.summary;
  const preview = game.preview?.position === position ? game.preview : null;
  /** @type {(label: string, command: Command) => Prompt["choices"]} */
  const choices = (label, command) => [
    {
      label,
      act: () => {
        dismiss();
        game.send(command);
      },
    },
    { label: gettext("Keep playing"), act: dismiss },
  ];
  switch (intent) {
    case "resign":
      return {
        title: gettext("Resign this game?"),
        body: [],
        choices: choices(gettext("Yes, resign"), { type: "resign" }),
      };
    case "takeback":
      return {
        title: gettext("Ask to take back your last move?"),
        body: [],
        choices: choices(gettext("Send the request"), {
          type: "offer",
          kind: "takeback",
          position,
        }),
      };
    case "draw":
      return {
        title: gettext("Offer a draw?"),
        body: [],
        choices: choices(gettext("Send the offer"), { type: "offer", kind: "draw" }),
      };
    case "end":
      return {
        title: gettext("End with the score as it stands?"),
        body: [resultLine(score.blue - score.red)],
        choices: choices(gettext("Send the offer"), { type: "offer", kind: "end", position }),
      };
    case "count":
      if (preview?.kind !== "count") return null;
      return {
        title: gettext("Propose this count?"),
        ...showing(preview.count),
        choices: choices(gettext("Send the offer"), { type: "offer", kind: "count", position }),
      };
    case "stop":
      if (preview?.kind !== "stop") return null;
      return {
        title: gettext("Press STOP?"),
        ...costOfStop(preview, game),
        choices: choices(gettext("Yes, STOP"), { type: "stop", position }),
      };
  }
}

/**
 * @param {LiveGame} game
 * @returns {Prompt | null}
 */
export function standingOffer(game) {
  const { offer, score } = game.summary;
  if (!offer) return null;
  const { count, move = 0 } = game.offerEvent ?? {};
  const titles = {
    draw: gettext("%(colour)s offers a draw"),
    count: gettext("%(colour)s proposes a count"),
    end: gettext("%(colour)s proposes to end"),
    takeback: gettext("%(colour)s asks to take back move %(move)s"),
  };
  /** @type {(label: string, type: "accept" | "decline") => Prompt["choices"][0]} */
  const answer = (label, type) => ({ label, act: () => game.send({ type, offer: offer.seq }) });
  const choices =
    game.table.you === offer.colour
      ? [answer(gettext("Withdraw"), "decline")]
      : [answer(gettext("Accept"), "accept"), answer(gettext("Decline"), "decline")];
  return {
    title: fill(titles[offer.kind], { colour: colourName(offer.colour), move }),
    body: offer.kind === "end" ? [resultLine(score.blue - score.red)] : [],
    ...(count && showing(count)),
    choices: game.table.you ? choices : [],
  };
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
  };
}

/** @param {Count} count */
function showing(count) {
  return { body: [resultLine(count.lead), ...countTally(count)], marks: outlines(count.pools) };
}

/**
 * @param {Preview & {kind: "stop"}} stop
 * @param {LiveGame} game
 */
function costOfStop(stop, { summary, stopped }) {
  if (stopped.length) {
    const ends = html("p", {}, gettext("This ends the game."));
    return { body: [resultLine(stop.score.blue - stop.score.red), ends] };
  }
  const opponent = opponentOf(stop.colour);
  const lost = stop.score[opponent] - summary.score[opponent];
  const cost = ngettext("It costs you %(lost)s dot.", "It costs you %(lost)s dots.", lost);
  const ghosts = pointsIn(stop.dots).map((point) => ({ point, style: `dot ${opponent} ghost` }));
  return {
    body: [
      html("p", {}, html("b", {}, lost ? fill(cost, { lost }) : gettext("It costs you no dots."))),
      tally([
        [gettext("Now"), summary.score],
        [gettext("After STOP"), stop.score],
      ]),
      html("p", {}, gettext("You place no more dots. Your opponent gets four minutes for theirs.")),
    ],
    marks: [...outlines(stop.realms), ...ghosts],
  };
}

/** @param {number} lead Blue's */
function resultLine(lead) {
  return html("p", {}, html("b", {}, resultOfLead(lead)));
}
