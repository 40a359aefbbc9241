import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { dispatch, loadPage } from "./support/page.js";

const table = (id, shown = "none") => `<form action="/results/" data-updates="results">
  <input type="hidden" name="pairing" value="${id}"><input type="hidden" name="shown" value="${shown}">
  <button id="blue-${id}" name="result" value="1-0"></button>
  <button id="red-${id}" name="result" value="0-1"></button></form>`;
const results = (markup, refusal = "") =>
  `<div data-section="results">${markup}</div><p id="refusal" hidden>${refusal}</p>`;

function openHall() {
  const names = `<script type="application/json" id="real-names">{"7": "<i>Ola"}</script>`;
  const inside = `${names}<div data-section="timer"></div>${results(table(1) + table(2))}`;
  const markup = `<div id="tournament" data-socket="/ws/a/" data-now="500000">${inside}</div>`;
  const before = () => mock.method(performance, "now", () => 0);
  return loadPage("tournament/hall.js", markup, { before });
}

async function tap(page, ...ids) {
  for (const id of ids) dispatch(find(id).closest("form"), "submit", { submitter: find(id) });
  await page.wait(0);
}

const sent = (page) =>
  page.requests.map(({ body }) => ["pairing", "shown", "result"].map((name) => body.get(name)));

test("a double tap is sent once, and a quick correction waits for it", async () => {
  const page = await openHall();
  await tap(page, "#blue-1", "#blue-1", "#red-1");
  assert.deepEqual(sent(page), [["1", "none", "1-0"]]);
  await page.requests[0].reply(results(table(1, "1-0") + table(2)));
  assert.deepEqual(sent(page)[1], ["1", "1-0", "0-1"]);
  assert.equal(find(".sending").id, "red-1");
  await page.requests[1].reply(results(table(1, "0-1") + table(2)));
  assert.equal(document.querySelector(".sending"), null);
});

test("a lost tap is said until that table's result is saved", async () => {
  const page = await openHall();
  await tap(page, "#blue-1", "#blue-2");
  await page.requests[0].lose();
  await page.requests[1].reply(results(table(1) + table(2, "1-0")));
  assert.match(find("#refusal:not([hidden])").textContent, /not saved/);
  await tap(page, "#blue-1");
  await page.requests[2].reply(results(table(1, "1-0") + table(2, "1-0")));
  assert.ok(find("#refusal").hidden);
});

test("a refusal is shown with the result that another organiser has entered", async () => {
  const page = await openHall();
  await tap(page, "#blue-1");
  await page.requests[0].reply(results(table(1, "0-1"), "Just changed"), { ok: false });
  assert.equal(find("#refusal:not([hidden])").textContent, "Just changed");
  assert.equal(find("[name=shown]").value, "0-1");
});

test("a teacher's pupil gets a real name once, after each redraw", async () => {
  const page = await openHall();
  const parts = { results: `<b data-entry="7">Sowa2</b>, <b data-entry="8">Lis4</b>` };
  for (const each of [parts, {}]) page.socket.deliver({ type: "parts", parts: each });
  assert.equal(find("[data-section=results]").textContent, "<i>Ola Sowa2, Lis4");
});

test("the timer counts down by the server's clock, and stops at nought", async () => {
  const page = await openHall();
  const timer = `<span class="timer" data-ends-at="590000"></span>`;
  page.socket.deliver({ type: "parts", parts: { timer } });
  assert.equal(find(".timer").textContent, "1:30");
  mock.method(performance, "now", () => 100_000);
  await page.wait(250);
  assert.equal(find(".timer.over").textContent, "0:00");
});
