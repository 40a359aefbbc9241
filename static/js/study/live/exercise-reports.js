import { find } from "../../lib/dom.js";
import { showHomeworkNote } from "../../lib/homework-note.js";
import { NoResponse, postForJson, refusalMessage } from "../../lib/http.js";
import { sleep } from "../../lib/sleep.js";

/** @import { Exercise } from "../exercise.js" */
/** @import { StudyState } from "../state.js" */

const RETRY_MS = 3000;

/**
 * Sends a pupil's moves in an exercise to the server, which judges them for their homework. Once
 * the page has shown any of the answer, it says so and sends no more.
 * @param {StudyState} state
 * @param {Exercise} exercise
 * @param {string} address
 */
export function reportAttempts(state, exercise, address) {
  /** @type {Set<string>} the keys of the moves that the pupil has made */
  const own = new Set();
  let isOver = false;
  let sending = Promise.resolve();

  /** @param {{steps?: string[], is_helped?: boolean}} attempt */
  const report = (attempt) => {
    if (isOver) return;
    isOver = Boolean(attempt.is_helped);
    sending = sending.then(() => send(address, attempt));
  };

  exercise.answerShown.listen(() => report({ is_helped: true }));
  state.played.listen((node) => {
    own.add(node.key);
    const steps = exercise.lineTo(node).map(({ text }) => text);
    if (steps.length) report({ steps });
  });
  state.watch(() => {
    // A presenter or a link has put a right move on the board.
    const isLed = exercise.rightMovesTo(state.node).some(({ key }) => !own.has(key));
    if (isLed) report({ is_helped: true });
  });
}

/**
 * @param {string} address
 * @param {object} attempt
 * @returns {Promise<void>}
 */
async function send(address, attempt) {
  try {
    /** @type {ExerciseVerdict} */
    const { note, is_solved } = await postForJson(address, attempt, { keepalive: true });
    showHomeworkNote(note);
    // On a phone it is below the board, which must not move while there is more to play.
    if (is_solved) find("#homework-note").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!(error instanceof NoResponse)) return showHomeworkNote(refusalMessage(error));
    showHomeworkNote(gettext("Your answer has not reached the server yet. Keep this page open."));
    await sleep(RETRY_MS);
    await send(address, attempt);
  }
}
