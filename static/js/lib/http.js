import { find } from "./dom.js";

/** Its message is a sentence for the player. */
export class Refusal extends Error {}

/** The request may have been carried out, or not. */
export class NoAnswer extends Refusal {}

/**
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} [extraHeaders]
 * @returns {Promise<Response>} or rejects with a `Refusal`
 */
export async function post(path, body, extraHeaders = {}) {
  const token = /** @type {HTMLInputElement} */ (find("[name=csrfmiddlewaretoken]")).value;
  // The cookie is newer if the player has logged in since, in another tab.
  const cookie = /\bcsrftoken=(\w+)/.exec(document.cookie)?.[1];
  const headers = { "X-CSRFToken": cookie ?? token, ...extraHeaders };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(
    () => null,
  );
  if (response?.ok) return response;
  if (response?.status === 413) throw new Refusal(gettext("That is too large to send."));
  const answer = await response?.json().catch(() => null);
  throw answer?.refusal ? new Refusal(answer.refusal) : noAnswer();
}

/**
 * Like `post`, and reads the answer, which may also be cut off halfway.
 * @param {string} path
 * @param {object} body
 * @param {Record<string, string>} [extraHeaders]
 */
export async function postForJson(path, body, extraHeaders) {
  const response = await post(path, body, extraHeaders);
  return response.json().catch(() => Promise.reject(noAnswer()));
}

function noAnswer() {
  return new NoAnswer(gettext("The server did not answer. Try again."));
}

/**
 * @param {unknown} error
 * @returns {string} or throws it again, if it is a fault in the script
 */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}
