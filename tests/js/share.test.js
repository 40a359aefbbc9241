import assert from "node:assert/strict";
import { test } from "node:test";
import { dispatch, loadPage, stub } from "./support/page.js";

const LINK = "http://127.0.0.1/games/one/";
const DIALOG = `<dialog id="share-dialog" data-title='"><b>Ala & Ola'>
  <div data-needs-link><input id="link" value="${LINK}"></div><p id="no-link" hidden></p>
  <button id="share-sheet" hidden></button>
  <a id="gif" href="/games/one.gif" data-needs-link></a><a id="sgf" href="/games/one.sgf"></a>
  <input id="embed-code" data-address="/games/one/embed/"></dialog>`;

const find = (selector) => document.querySelector(selector);

async function share(link) {
  // happy-dom would fetch the style sheets.
  stub(document.head, "append", () => {});
  await loadPage("share/dialog.js", DIALOG);
  find("#link").value = link;
  dispatch(find("#link"), "change");
}

test("the pictures and the embed follow the link's position, and the record does not", async () => {
  await share(`${LINK}?move=1&line=Baa`);
  assert.equal(find("#gif").href, "http://127.0.0.1/games/one.gif?move=1&line=Baa");
  assert.equal(find("#sgf").href, "http://127.0.0.1/games/one.sgf");
  const holder = document.createElement("template");
  holder.innerHTML = find("#embed-code").value;
  const [frame, ...others] = holder.content.querySelectorAll("*");
  assert.deepEqual(
    [frame.getAttribute("src"), frame.title, others],
    [`${LINK}embed/?move=1&line=Baa`, '"><b>Ala & Ola', []],
  );
});

test("a line too long for a link leaves only the record, and says why", async () => {
  stub(navigator, "share", async () => {});
  await share("");
  const hidden = ["#gif", "#share-sheet", "#sgf", "#no-link"].map((id) => find(id).hidden);
  assert.deepEqual(hidden, [true, true, false, false]);
  assert.match(find("#no-link").textContent, /too long for a link/);
});

test("the phone's own sheet is offered where there is one, and may be closed unused", async () => {
  await share(LINK);
  assert.ok(find("#share-sheet").hidden);
  const shared = [];
  stub(navigator, "share", async (data) => {
    shared.push(data);
    throw new DOMException("Closed", "AbortError");
  });
  await share(LINK);
  assert.ok(!find("#share-sheet").hidden);
  find("#share-sheet").click();
  assert.deepEqual(shared, [{ title: '"><b>Ala & Ola', url: LINK }]);
});
