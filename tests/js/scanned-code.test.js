import assert from "node:assert/strict";
import { test } from "node:test";
import { loadPage } from "./support/page.js";

const SECRET = "0123456789abcdef0123456789abcdef";
const FORM = `<form data-scanned-into="secret"><input type="hidden" name="secret">
  <fieldset data-unless-scanned><input name="username" required></fieldset><button></button></form>`;

function state() {
  const { hidden, disabled } = document.querySelector("fieldset");
  return [document.querySelector("[name=secret]").value, hidden && disabled, location.hash];
}

test("a scanned secret leaves the address for the form, which then asks for nothing", async () => {
  await loadPage("pages/scanned-code.js", FORM, { path: `/card/#${SECRET}` });
  assert.deepEqual(state(), [SECRET, true, ""]);
});

test("the link that skips to the content is no secret", async () => {
  await loadPage("pages/scanned-code.js", FORM, { path: "/card/#main" });
  assert.deepEqual(state(), ["", false, "#main"]);
});
