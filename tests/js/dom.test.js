import assert from "node:assert/strict";
import { test } from "node:test";
import { html, setContent } from "../../static/js/lib/dom.js";

test("a string among the children stays text", () => {
  assert.equal(html("p", {}, "<b>").innerHTML, "&lt;b&gt;");
});

test("children with the same markup are left in place", () => {
  const list = html("ul", {});
  setContent(list, [html("li", {}, "one")]);
  const shown = list.firstChild;

  assert.equal(setContent(list, [html("li", {}, "one")]), false);
  assert.ok(list.firstChild === shown);
  assert.equal(setContent(list, [html("li", {}, "two")]), true);
  assert.equal(list.textContent, "two");
});
