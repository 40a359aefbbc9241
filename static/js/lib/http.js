import { find } from "./dom.js";

/** Its message is a sentence for the player. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Response>} or rejects with a `Refusal`
 */
export async function post(path, body) {
  const token = /** @type {HTMLInputElement} */ (find("[name=csrfmiddlewaretoken]")).value;
  // The cookie is newer if the player has logged in since, in another tab.
  const headers = { "X-CSRFToken": /\bcsrftoken=(\w+)/.exec(document.cookie)?.[1] ?? token };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(
    () => null,
  );
  if (response?.ok) return response;
  if (response?.status === 413) throw new Refusal(gettext("That is too large to send."));
  const answer = await response?.json().catch(() => null);
  throw new Refusal(answer?.refusal ?? gettext("The server did not answer. Try again."));
}

/**
 * @param {unknown} error
 * @returns {string} or throws it again, if it is a fault in the script
 */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}
