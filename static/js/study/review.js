import { clamp } from "../board/viewport.js";
import { find, html, onClick, setText, showOrHideText } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { Connection } from "../net/connection.js";
import { formatChance } from "./estimates.js";
import { bindReviewGraph } from "./review-graph.js";
import { mistakeTitle, TryAgain } from "./try-again.js";

/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */

const REFUSAL_PAUSE_MS = 2000;

/**
 * Makes the button that asks for the computer's review of the game, and shows what that finds.
 * @param {HTMLElement} sheet
 * @param {StudyState} state
 * @param {StudyBoard} board
 * @param {import("./graph.js").Graph} graph
 */
export function bindReview(sheet, state, board, graph) {
  const { dataset } = sheet;
  onClick("#review", async () => {
    if (dataset.state !== "idle") return;
    dataset.state = "running";
    showOrHideText(find("#no-review"), "");
    try {
      const findings = await findingsAt(dataset.address ?? "");
      const hadFocus = sheet.contains(document.activeElement);
      const tryAgain = new TryAgain(dataset.tryAddress ?? "", state, findings.mistakes);
      dataset.state = "finished";
      bindReviewGraph(state, graph, findings);
      listMistakes(findings.mistakes, state, tryAgain);
      board.overlays.push(tryAgain);
      board.redraw();
      if (hadFocus) sheet.focus({ preventScroll: true });
    } catch (error) {
      dataset.state = "idle";
      showOrHideText(find("#no-review"), refusalMessage(error));
    }
  });
}

/**
 * Asks for the review, and again whenever the work on it has ended.
 * @param {string} address
 * @returns {Promise<ReviewFindings>}
 */
async function findingsAt(address) {
  for (;;) {
    /** @type {ReviewProgress | ReviewFindings} */
    const answer = await postForJson(address, {});
    if (answer.type === "findings") return answer;
    showProgress(answer);
    await new Promise((resolve) => followProgress(`/ws${address}`, resolve));
  }
}

/**
 * @param {string} path
 * @param {(value?: unknown) => void} onEnded
 */
function followProgress(path, onEnded) {
  /** @type {Connection<ReviewMessage>} */
  const connection = new Connection(() => path, {
    onMessage: (message) => {
      if (message.type === "progress") return showProgress(message);
      // After a refusal too, which the next request then explains.
      connection.close();
      setTimeout(onEnded, message.type === "ended" ? 0 : REFUSAL_PAUSE_MS);
    },
    onOfflineChange: (isOffline) => {
      find("#review-status").hidden = isOffline;
      find("#review-offline").hidden = !isOffline;
    },
  });
}

/**
 * @param {Mistake[]} mistakes
 * @param {StudyState} state
 * @param {TryAgain} tryAgain
 */
function listMistakes(mistakes, state, tryAgain) {
  setText(
    find("#review-status"),
    mistakes.length
      ? gettext("Choose a mistake to see what was better.")
      : gettext("The computer found no large mistake."),
  );
  for (const mistake of mistakes) {
    const onclick = () => {
      tryAgain.open(mistake);
      find("#board").scrollIntoView({ block: "nearest" });
      find("#prompt").focus({ preventScroll: true });
    };
    const row = html("button", { className: `plain ${mistake.colour}`, onclick });
    const chances = mistake.win_chances.map(formatChance).join(" → ");
    row.append(html("span", {}, mistakeTitle(mistake)), " ", html("small", {}, chances));
    find("#mistakes").append(row);
    state.watch(() => {
      // An edit may remove the mistake's move, and undoing brings it back.
      const node = state.gameTurn(mistake.move);
      row.hidden = !node;
      const isCurrent = node === (state.retry?.node ?? state.node);
      if (isCurrent && !row.classList.contains("current")) scrollListTo(row);
      row.classList.toggle("current", isCurrent);
    });
  }
}

/**
 * Moves the list no further than it must. scrollIntoView would move the whole page too.
 * @param {HTMLElement} row
 */
function scrollListTo({ offsetTop, offsetHeight }) {
  const list = find("#mistakes");
  list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
}

/** @param {ReviewProgress} progress */
function showProgress({ done, total, place, is_delayed }) {
  Object.assign(find("#review-progress"), { max: total, value: done });
  const sentences = [
    place && formatText(gettext("Place in the queue: %(place)s."), { place }),
    is_delayed
      ? gettext("The computer is not ready. The review will go on by itself.")
      : gettext("The review goes on even if you leave this page."),
  ];
  setText(find("#review-status"), sentences.filter(Boolean).join(" "));
}
