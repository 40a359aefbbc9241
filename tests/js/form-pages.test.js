import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { dispatch, enter, loadPage, stub, TOKENS } from "./support/page.js";
import { audio } from "./support/web-audio.js";

// In happy-dom, a group of radio buttons has a value that cannot be set.
Object.defineProperty(RadioNodeList.prototype, "value", {
  set(value) {
    [...this].find((radio) => radio.value === value).checked = true;
  },
});

const radios = (name, ...values) =>
  values
    .map(
      (value, index) =>
        `<input type="radio" name="${name}" value="${value}" ${index ? "" : "checked"}>`,
    )
    .join("");

const NEW_GAME = `<form id="new-game"><input name="size" value="39x32">
  <button type="button" data-fill="size=15x15"></button><button type="button" data-fill="size=39x32"></button>
  ${radios("audience", "anyone", "link")}
  <details><small id="folded-choices"></small>
    ${radios("clock", "live", "days", "none")}<p class="needs-clock"><input name="minutes"></p>
    <div class="field"><label>Instant win</label><input name="instant_win" value="0"></div>
    <div class="field"><label><input type="checkbox" name="private">Private</label></div>
  </details></form><p id="defaults">{"instant_win": "0", "private": ""}</p>`;

test("what is chosen under More options is named beside it, and a fault there opens it", async () => {
  await loadPage("pages/new-invitation.js", NEW_GAME);
  assert.equal(find("#folded-choices").textContent, "");
  enter(find("[name=instant_win]"), "15");
  enter(find("[name=private]"), true);
  assert.equal(find("#folded-choices").textContent, "Instant win: 15 · Private");
  find("[name=instant_win]").dispatchEvent(new Event("invalid"));
  assert.ok(find("details").open);
});

test("a shortcut fills in its fields, and looks pressed while they have its values", async () => {
  await loadPage("pages/new-invitation.js", NEW_GAME);
  const pressed = () => findAll("button").map((button) => button.ariaPressed);
  assert.deepEqual(pressed(), ["false", "true"]);
  find("button").click();
  assert.deepEqual([find("[name=size]").value, pressed()], ["15x15", ["true", "false"]]);
  enter(find("[name=size]"), "9x9");
  assert.deepEqual(pressed(), ["false", "false"]);
  // As the browser does after Back.
  find("[name=size]").value = "39x32";
  dispatch(window, "pageshow");
  assert.deepEqual(pressed(), ["false", "true"]);
});

test("a hidden clock field is disabled, so that a fault in it cannot stop the form", async () => {
  await loadPage("pages/new-invitation.js", NEW_GAME);
  for (const [clock, isDisabled] of [
    ["none", true],
    ["live", false],
    ["days", true],
  ]) {
    enter(find(`[value=${clock}]`), true);
    assert.equal(find("[name=minutes]").disabled, isDisabled);
  }
});

test("a private invitation cannot be offered to anyone", async () => {
  await loadPage("pages/new-invitation.js", NEW_GAME);
  enter(find("[name=private]"), true);
  assert.deepEqual([find("[value=anyone]").disabled, find("[value=link]").checked], [true, true]);
  enter(find("[name=private]"), false);
  assert.equal(find("[value=anyone]").disabled, false);
});

test("Copy copies the field before it, on plain HTTP too, and says so for a moment", async () => {
  const page = await loadPage(
    "pages/copy.js",
    `<input value="link"><button id="copy">Copy</button>`,
  );
  const copied = [];
  stub(document, "execCommand", (command) => copied.push(command));
  for (const clipboard of [{ writeText: async (text) => copied.push(text) }, undefined]) {
    stub(navigator, "clipboard", clipboard);
    find("#copy").click();
    await page.wait(0);
    assert.equal(find("#copy").textContent, "Copied");
    await page.wait(2000);
    assert.equal(find("#copy").textContent, "Copy");
  }
  assert.deepEqual(copied, ["link", "copy"]);
  find("input").setSelectionRange(0, 0);
  find("input").focus();
  assert.equal(find("input").selectionEnd, 4);
});

function openPreferences() {
  const preferences = { palette: "standard", red_ink: "#008000", volume: 50 };
  Object.assign(preferences, { sound: "off" });
  const markup = `<form id="preferences"><input name="palette" value="standard">
    <input name="volume" value="50"><input name="sound" value="off">${TOKENS}</form>
    <div><svg id="sample"></svg></div><button id="notify"></button><p id="permission"></p>`;
  return loadPage("pages/preferences.js", markup, { preferences });
}

test("a preference is previewed before it is saved", async () => {
  await openPreferences();
  const { dataset, style } = document.documentElement;
  assert.equal(style.getPropertyValue("--own-red"), "");
  enter(find("[name=palette]"), "custom");
  assert.deepEqual([dataset.palette, style.getPropertyValue("--own-red")], ["custom", "#008000"]);
  assert.ok(!("form_id" in dataset));
  assert.equal(findAll("#sample .realm").length, 2);
});

test("a new sound or volume is played at once", async () => {
  await openPreferences();
  enter(find("[name=sound]"), "soft");
  assert.deepEqual(audio.heard.splice(0), [392, 523, 659]);
  enter(find("[name=volume]"), "80");
  assert.deepEqual(audio.heard.splice(0), [392, 523, 659]);
});

for (const [answer, text] of [
  ["granted", /are on/],
  ["denied", /does not allow/],
]) {
  test(`the preferences ask for notifications, and say when they are ${answer}`, async () => {
    const requestPermission = async () => Object.assign(Notification, { permission: answer });
    stub(globalThis, "Notification", { permission: "default", requestPermission });
    const page = await openPreferences();
    assert.deepEqual([find("#notify").hidden, find("#permission").hidden], [false, true]);
    find("#notify").click();
    await page.wait(0);
    assert.equal(find("#notify").hidden, true);
    assert.match(find("#permission").textContent, text);
  });
}

const IMPORT = `<form id="import" data-max-bytes="10"><input type="file" name="file">
  <textarea name="text"></textarea><button type="button" class="primary"></button></form>
  <p id="too-large" hidden></p><p id="reading" hidden></p>`;

test("an upload is stopped if its files and text together are too large", async () => {
  await loadPage("pages/import.js", IMPORT);
  find("[name=file]").files = [new File(["123456"], "game.sgf")];
  for (const [text, fits] of [
    ["żżż", false],
    ["żż", true],
  ]) {
    enter(find("textarea"), text);
    assert.equal(dispatch(find("form"), "submit"), fits);
    assert.deepEqual([find("#too-large").hidden, find("#reading").hidden], [fits, !fits]);
  }
});

test("files that are dropped or pasted are sent, and text is left to the browser", async () => {
  await loadPage("pages/import.js", IMPORT);
  // In happy-dom every event is one.
  stub(globalThis, "DragEvent", class extends Event {});
  const [send, files] = [mock.fn(), [new File([""], "game.sgf")]];
  const dragOver = (type) => dispatch(document, "dragover", { dataTransfer: { types: [type] } });
  find("button").addEventListener("click", send);
  assert.deepEqual([dragOver("text/plain"), find("form").className], [true, ""]);
  assert.deepEqual([dragOver("Files"), find("form").className], [false, "drag-over"]);
  dispatch(document, "dragleave");
  assert.equal(find("form").className, "");
  assert.equal(dispatch(document, "paste", { clipboardData: { files: [] } }), true);
  assert.equal(dispatch(document, "paste", { clipboardData: { files } }), false);
  document.dispatchEvent(Object.assign(new DragEvent("drop"), { dataTransfer: { files } }));
  assert.deepEqual([send.mock.callCount(), find("[name=file]").files[0].name], [2, "game.sgf"]);
});

const FILTERS = `<details class="filters"></details><form id="filters" data-names="/games/names/">
  <input id="player" name="player"><input name="size" value="9"><input name="since"></form>`;
const suggested = () => findAll("[role=option]").map((option) => option.textContent);
const pressKey = (key) => dispatch(find("#player"), "keydown", { key });

async function withSuggestions() {
  const page = await loadPage("pages/history.js", FILTERS);
  enter(find("#player"), "a");
  await page.wait(150);
  await page.requests.pop().reply({ names: ["Ala", "Adam", "Asia"] });
  return page;
}

test("a search leaves out its empty filters, other than the player", async () => {
  await loadPage("pages/history.js", FILTERS);
  const formData = new FormData(find("form"));
  dispatch(find("form"), "formdata", { formData });
  assert.deepEqual(Object.fromEntries(formData), { player: "", size: "9" });
});

test("the filters are unfolded only on a wide screen", async () => {
  for (const matches of [true, false]) {
    const before = () => mock.method(globalThis, "matchMedia", () => ({ matches }));
    await loadPage("pages/history.js", FILTERS, { before });
    assert.equal(find("details").hasAttribute("open"), matches);
  }
});

test("names are fetched after a pause, and a late or lost answer suggests nothing", async () => {
  const page = await loadPage("pages/history.js", FILTERS);
  enter(find("#player"), "a");
  enter(find("#player"), "a&");
  await page.wait(150);
  assert.deepEqual(
    page.requests.map(({ url }) => url),
    ["/games/names/?q=a%26"],
  );
  enter(find("#player"), "b");
  await page.requests.pop().reply({ names: ["Ala"] });
  assert.deepEqual(suggested(), []);
  await page.wait(150);
  await page.requests.pop().lose();
  assert.equal(find("#player").getAttribute("aria-expanded"), "false");
});

test("the arrows go round the names, and Enter takes one without sending the form", async () => {
  await withSuggestions();
  assert.equal(pressKey("Enter"), true);
  const active = () => find(`#${find("#player").getAttribute("aria-activedescendant")}`);
  const passed = ["ArrowUp", "ArrowDown", "ArrowDown", "ArrowUp"].map((key) => {
    pressKey(key);
    return active().textContent;
  });
  assert.deepEqual(passed, ["Asia", "Ala", "Adam", "Ala"]);
  assert.deepEqual([pressKey("Enter"), find("#player").value, suggested()], [false, "Ala", []]);
});

test("a click takes a name, and Escape or leaving the field takes none", async () => {
  await withSuggestions();
  assert.equal(dispatch(find("[role=option]"), "mousedown"), false);
  find("[role=option]").click();
  assert.equal(find("#player").value, "Ala");
  for (const close of [() => pressKey("Escape"), () => find("#player").blur()]) {
    await withSuggestions();
    close();
    assert.deepEqual([find("#player").value, suggested()], ["a", []]);
  }
});

test("the list of studies links unsaved work to its board", async () => {
  const backup = { user: "7", board: "/studies/new/size=9", steps: [] };
  localStorage.setItem("unsaved-study:1", JSON.stringify(backup));
  const markup = `<section id="unsaved-work" data-user="7" hidden><ul></ul></section>
    <section id="lost-edits" hidden><ul></ul></section>`;
  await loadPage("pages/unsaved-studies.js", markup);
  dispatch(window, "pageshow");
  assert.equal(find("section:not([hidden]) a").getAttribute("href"), "/studies/new/?size=9");
});
