import { find } from "./dom.js";

/** A failed request, whose message can be shown to the player. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [reason] the server's code for it, if it has one
   */
  constructor(message, reason = "") {
    super(message);
    this.reason = reason;
  }
}

/** A request with no usable response. The server may or may not have carried it out. */
export class NoResponse extends Refusal {}

/** The cookie's token, which is newer than the page's if the player has logged in since. */
export function csrfToken() {
  const cookie = /(?:^|; )csrftoken=(\w+)/.exec(document.cookie)?.[1];
  return cookie ?? /** @type {HTMLInputElement} */ (find("[name=csrfmiddlewaretoken]")).value;
}

/**
 * Posts JSON with the CSRF token. Rejects with a `Refusal` unless the response is a success.
 * @param {string} path
 * @param {object} body
 * @param {{headers?: Record<string, string>, keepalive?: boolean}} [options]
 * @returns {Promise<Response>}
 */
export async function post(path, body, options = {}) {
  const headers = { "X-CSRFToken": csrfToken(), ...options.headers };
  const request = { ...options, method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 413) throw new Refusal(gettext("That is too large to send."));
  /** @type {Refused | null} */
  const answer = await response?.json().catch(() => null);
  throw answer?.type === "refused" ? new Refusal(answer.message, answer.reason) : noResponse();
}

/**
 * Posts JSON and returns the parsed response. A response that is cut off is a `NoResponse`.
 * @param {string} path
 * @param {object} body
 * @param {Parameters<typeof post>[2]} [options]
 */
export async function postForJson(path, body, options) {
  const response = await post(path, body, options);
  return response.json().catch(() => Promise.reject(noResponse()));
}

function noResponse() {
  return new NoResponse(gettext("The server did not answer. Try again."));
}

/**
 * Returns the message of a `Refusal`, and rethrows any other error.
 * @param {unknown} error
 * @returns {string}
 */
export function refusalMessage(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * Submits a form without leaving the page, and resolves to the response, or to null if none comes.
 * @param {HTMLFormElement} form
 */
export function submitInPlace(form) {
  const body = new FormData(form);
  // One page may send the form several times, and with a repeated id only the first would count.
  body.delete("form_id");
  return fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
}

/**
 * Fetches and parses a page, which is empty if there is no answer.
 * @param {string} url
 */
export async function fetchPage(url) {
  const markup = await fetch(url)
    .then((response) => response.text())
    .catch(() => "");
  return new DOMParser().parseFromString(markup, "text/html");
}
