import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { dispatch, loadPage, stub, TOKENS } from "./support/page.js";

const openForms = (markup, options) =>
  loadPage("pages/forms.js", `<a class="logo">Klub</a><p id="toast"></p>${markup}`, options);

/** Stands in for the cookie jar, which a browser may have switched off. */
function useCookies(cookies, isEnabled = true) {
  stub(document, "cookie", "");
  const set = (text) => {
    if (isEnabled) cookies = text.split(";")[0];
  };
  Object.defineProperty(document, "cookie", { get: () => cookies, set, configurable: true });
}

test("a form with a question is sent only after a yes", async () => {
  await openForms(`<form data-confirm="Log out for good?"></form>`);
  for (const answer of [false, true]) {
    stub(
      globalThis,
      "confirm",
      mock.fn(() => answer),
    );
    assert.equal(dispatch(find("form"), "submit"), answer);
    assert.deepEqual(confirm.mock.calls[0].arguments, ["Log out for good?"]);
  }
});

test("a form is sent with the newest token, for the user whom the page was opened for", async () => {
  await openForms(
    `<form>${TOKENS}<input name="page_user" value="7"></form><form id="search"></form>`,
  );
  useCookies("csrftoken=newer");
  find("[name=page_user]").setAttribute("value", "");
  const sent = findAll("form").map((form) => {
    const formData = new FormData(form);
    dispatch(form, "formdata", { formData });
    return Object.fromEntries(formData);
  });
  assert.deepEqual(sent, [{ csrfmiddlewaretoken: "newer", form_id: "1", page_user: "7" }, {}]);
});

test("a form that has come back has the focus on its first fault", async () => {
  await openForms(`<input><input id="first" aria-invalid="true"><input aria-invalid="true">`);
  assert.equal(document.activeElement.id, "first");
});

test("the worker's address names the language and the site, and a log-in asks it to check push", async () => {
  const [addresses, messages] = [[], []];
  stub(navigator, "serviceWorker", {
    register: async (address) => addresses.push(address.search),
    ready: Promise.resolve({ active: { postMessage: (message) => messages.push(message) } }),
  });
  for (const [markup, expected] of [
    ["", []],
    [`<a class="bell"></a>`, ["check-subscription"]],
  ]) {
    const page = await openForms(markup);
    dispatch(window, "load");
    await page.wait(0);
    assert.deepEqual([addresses.splice(0), messages], [["?language=en&name=Klub"], expected]);
  }
});

const WARSAW = "time_zone=Europe/Warsaw";
const LATE_IN_UTC = `<time datetime="2030-01-01T23:30:00+00:00"></time>`;

for (const [name, reloads, { markup = "", path, cookies = "", isEnabled }] of [
  ["a day that is another here", 1, { markup: LATE_IN_UTC }],
  [
    "an hour that is another here",
    1,
    { markup: `<time data-shows-hour datetime="2030-01-01T12:00:00+00:00"></time>` },
  ],
  ["a filter by day", 1, { path: "/games/?since=2030-01-01" }],
  [
    "a day that is the same here",
    0,
    { markup: `<time datetime="2030-01-01T12:00:00+00:00"></time>` },
  ],
  ["a date with no hour", 0, { markup: `<time datetime="2030-01-01"></time>` }],
  ["a zone that the server knew", 0, { markup: LATE_IN_UTC, cookies: WARSAW }],
  ["a browser without cookies", 0, { markup: LATE_IN_UTC, isEnabled: false }],
]) {
  test(`the time zone ${reloads ? "reloads" : "leaves"} a page with ${name}`, async () => {
    process.env.TZ = "Europe/Warsaw";
    useCookies(cookies, isEnabled);
    const page = await loadPage("pages/time-zone.js", markup, { path });
    assert.deepEqual([page.reloads, document.cookie], [reloads, isEnabled === false ? "" : WARSAW]);
  });
}

const MENU = `<nav id="menu"><a href="/">Play</a></nav><button class="menu-button"></button><input>`;
const menuState = () => [find("#menu").className, find("button").getAttribute("aria-expanded")];

for (const [name, close] of Object.entries({
  "its button": () => find("button").click(),
  "a press elsewhere": () => dispatch(document.body, "pointerdown"),
  "the focus leaving it": () => find("input").focus(),
  Escape: () => dispatch(document.activeElement, "keydown", { key: "Escape" }),
})) {
  test(`the menu opens with the focus on its first link, and is closed by ${name}`, async () => {
    await loadPage("pages/menu.js", MENU);
    find("button").click();
    dispatch(find("a"), "pointerdown");
    dispatch(find("a"), "keydown", { key: "Tab" });
    assert.deepEqual([...menuState(), document.activeElement.tagName], ["open", "true", "A"]);
    close();
    assert.deepEqual(menuState(), ["", "false"]);
    if (name === "Escape") assert.equal(document.activeElement.tagName, "BUTTON");
  });
}
