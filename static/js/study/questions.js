import { Refusal } from "../lib/http.js";
import { sleep } from "../lib/sleep.js";

const BUSY_PAUSE_MS = 700;
const BUSY_RETRIES = 6;

/** @type {Promise<unknown>} */
let lastQuestion = Promise.resolve();

/**
 * Asks the computer once this page's earlier questions are answered, since the server takes one at
 * a time from a browser.
 * @template T
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
export function inTurn(ask) {
  const answer = lastQuestion.then(() => retryWhileBusy(ask));
  lastQuestion = answer.catch(() => {});
  return answer;
}

/**
 * Another tab, or this one before a reload, may still have a question in hand.
 * @template T
 * @param {() => Promise<T>} ask
 */
async function retryWhileBusy(ask) {
  for (let retries = 0; ; retries++) {
    try {
      return await ask();
    } catch (error) {
      const isBusy = error instanceof Refusal && error.reason === "computer-busy";
      if (!isBusy || retries === BUSY_RETRIES) throw error;
    }
    await sleep(BUSY_PAUSE_MS);
  }
}
