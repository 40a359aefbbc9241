import { find, html, onClick, setText, showOrHideText } from "../lib/dom.js";
import { NoResponse, postForJson, refusalMessage } from "../lib/http.js";
import { sleep } from "../lib/sleep.js";
import { formatChance } from "./estimates.js";
import { bindReviewGraph } from "./review-graph.js";
import { mistakeTitle, TryAgain } from "./try-again.js";

/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */

const RECONNECT_PAUSE_MS = 2000;
const RECONNECT_ATTEMPTS = 30;

/**
 * Makes the button that asks for the computer's review of the game, and shows what that finds.
 * @param {HTMLElement} sheet
 * @param {StudyState} state
 * @param {StudyBoard} board
 */
export function bindReview(sheet, state, board) {
  const { dataset } = sheet;
  onClick("#review", async () => {
    if (dataset.state !== "idle") return;
    dataset.state = "running";
    showOrHideText(find("#no-review"), "");
    try {
      const findings = await poll(dataset.address ?? "");
      const hadFocus = sheet.contains(document.activeElement);
      const tryAgain = new TryAgain(dataset.tryAddress ?? "", state, findings.mistakes);
      dataset.state = "finished";
      bindReviewGraph(state, findings);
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
 * The server waits a moment before each answer, and goes on by itself after a restart.
 * @param {string} address
 * @returns {Promise<ReviewReport>}
 */
async function poll(address) {
  for (let failures = 0; ; ) {
    try {
      const review = await postForJson(address, {});
      if (review.done >= review.total) return review;
      failures = 0;
      showProgress(review);
    } catch (error) {
      if (!(error instanceof NoResponse) || ++failures > RECONNECT_ATTEMPTS) throw error;
      setText(find("#review-status"), gettext("The server does not answer. Trying again…"));
      await sleep(RECONNECT_PAUSE_MS);
    }
  }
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
      row.classList.toggle("current", node === (state.exercise?.node ?? state.node));
    });
  }
}

/** @param {ReviewReport} progress */
function showProgress({ done, total, is_delayed }) {
  Object.assign(find("#review-progress"), { max: total, value: done });
  setText(
    find("#review-status"),
    is_delayed
      ? gettext("The computer is not ready. The review will go on by itself.")
      : gettext("The review goes on even if you leave this page."),
  );
}
