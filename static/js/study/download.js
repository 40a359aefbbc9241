import { html } from "../lib/dom.js";
import { post } from "../lib/http.js";

const URL_LIFETIME_MS = 60_000;

/**
 * Has the server write a tree as SGF, and downloads that.
 * @param {TreeJson} tree
 * @param {string} title
 */
export async function downloadRecord(tree, title) {
  const response = await post("/studies/export/", { tree, title });
  const href = URL.createObjectURL(await response.blob());
  const name = title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "kropki";
  html("a", { href, download: `${name}.sgf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MS);
}
