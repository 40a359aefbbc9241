// The move list of a large tree has only the rows near the shown move.
import assert from "node:assert/strict";
import { test } from "node:test";
import { find, findAll } from "../../static/js/lib/dom.js";
import { openLiveStudy } from "./support/live-study.js";
import { ROOT, stepsOf, withLine } from "./support/study-server.js";
import { click, text } from "./support/study-tab.js";

const LINES = 100;
const LINE = [..."ab"].flatMap((x) => [..."abcdefghi"].map((y) => x + y)).join(" ");

const listed = () => findAll("#moves button:not(.more)");
const moreButtons = () => findAll("#moves > *").map((each) => each.matches(".more"));

test("a large tree lists a part, and More moves reaches the rest", async () => {
  let steps = [ROOT];
  for (let count = 0; count < LINES; count++) steps = withLine(steps, LINE, 0);
  steps.at(-1).comment = "The last";
  await openLiveStudy("", { steps, shown: 1 });
  assert.ok(listed().length < steps.length - 1);
  assert.deepEqual([moreButtons().at(0), moreButtons().at(-1)], [false, true]);
  assert.equal(findAll("#moves .commented").length, 0);

  await click("#moves .more");
  assert.deepEqual([moreButtons().at(0), moreButtons().at(-1)], [true, false]);
  assert.equal(listed().filter((button) => button.ariaCurrent === "step").length, 1);
  await click("#moves .commented");
  assert.equal(text("#comment-text"), "The last");
});

test("someone else's move leaves the other rows, and the focus, where they are", async () => {
  const study = await openLiveStudy("", { steps: withLine(stepsOf("aa bb cc"), "dd", 1) });
  const [row, focused] = [find("#moves .variation"), listed().at(-1)];
  focused.focus();
  await study.play("aa bb cc", "ee");
  assert.equal(listed().length, 5);
  assert.ok(row.isConnected && document.activeElement === focused);
});
