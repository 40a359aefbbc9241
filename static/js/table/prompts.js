import { html } from "../lib/dom.js";
import { opponentOf, pointsIn } from "../lib/notation.js";
import { colourName, fill, resultOfLead } from "../lib/words.js";
import { countTally, outlines, tally } from "./tally.js";

/** @import { Mark } from "../board/board.js" */
/** @import { LiveGame } from "./live-game.js" */
/** @import { Mover } from "./mover.js" */

/**
 * A question beside the board, with what the board should show while it is asked.
 * @typedef {object} Prompt
 * @property {string} title
 * @property {Node[]} body
 * @property {{label: string, act: () => void}[]} choices the first is the main one
 * @property {Mark[]} [marks]
 *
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
  const titles = {
    draw: gettext("%(colour)s offers a draw"),
    count: gettext("%(colour)s proposes a count"),
    end: gettext("%(colour)s proposes to end"),
  };
  /** @type {(label: string, type: "accept" | "decline") => Prompt["choices"][0]} */
  const answer = (label, type) => ({ label, act: () => game.send({ type, offer: offer.seq }) });
  const choices =
    game.table.you === offer.colour
      ? [answer(gettext("Withdraw"), "decline")]
      : [answer(gettext("Accept"), "accept"), answer(gettext("Decline"), "decline")];
  return {
    title: fill(titles[offer.kind], { colour: colourName(offer.colour) }),
    body: offer.kind === "end" ? [resultLine(score.blue - score.red)] : [],
    ...(game.count && showing(game.count)),
    choices: game.table.you ? choices : [],
  };
}

/**
 * @param {Mover} mover
 * @returns {Prompt | null}
 */
export function planInProgress(mover) {
  const { isEmpty, path, dot } = mover.plan;
  if (isEmpty) return null;
  const cancel = { label: gettext("Cancel"), act: () => mover.cancel() };
  if (path.length) {
    const how = gettext("Click its dots in order, and the first again. One may be a free point.");
    return { title: gettext("Drawing a ring"), body: [html("p", {}, how)], choices: [cancel] };
  }
  const how = gettext("Choose more realms, or place your dot to close them.");
  const play = dot ? [{ label: gettext("Play the move"), act: () => mover.pick(dot) }] : [];
  return { title: gettext("Realm chosen"), body: [html("p", {}, how)], choices: [...play, cancel] };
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
