import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { Stepper } from "../../static/js/play/stepper.js";
import { pass, stopTime } from "./support/fake-time.js";
import { fire, key } from "./support/input.js";

const STEPS = ["first", "back", "play", "forward", "last", "capture"];
document.body.innerHTML = `
  ${STEPS.map((step) => `<button data-step="${step}"></button>`).join("")}
  <input class="slider" type="range"><span class="move-number"></span><textarea></textarea>`;

const line = {
  index: 0,
  last: 5,
  captures: (index) => index === 3,
  goTo(index) {
    line.index = index;
    stepper.draw();
  },
};
const stepper = new Stepper(document.body, () => line);
stepper.bindWheel(document.body);

const button = (step) => find(`[data-step=${step}]`);

beforeEach(() => {
  stopTime();
  button("first").click();
});

test("the buttons step within the line, and those that lead nowhere are disabled", () => {
  for (const [step, shown, disabled] of [
    ["back", "0/5", ["first", "back"]],
    ["forward", "1/5", []],
    ["capture", "3/5", ["capture"]],
    ["last", "5/5", ["forward", "last", "capture"]],
  ]) {
    button(step).click();
    assert.equal(find(".move-number").textContent, shown);
    assert.deepEqual(
      STEPS.filter((each) => button(each).ariaDisabled === "true"),
      disabled,
    );
  }
});

test("keys step, except while typing or with Alt", () => {
  key("End");
  key("ArrowLeft");
  key("ArrowLeft", { altKey: true });
  find("textarea").focus();
  key("Home");
  find("textarea").blur();
  assert.equal(line.index, 4);
});

test("autoplay stops at the end, starts again from the first position, and can be paused", () => {
  button("play").click();
  pass(10 * 700);
  assert.deepEqual([line.index, button("play").ariaPressed], [5, "false"]);
  button("play").click();
  pass(2 * 700);
  assert.deepEqual([line.index, button("play").ariaPressed], [2, "true"]);
  button("play").click();
  pass(2 * 700);
  assert.equal(line.index, 2);
});

test("a touchpad's small turns add up to a step, and a wheel's line is one", () => {
  const turn = (fields) => fire(document.body, WheelEvent, "wheel", fields);
  for (let times = 0; times < 4; times++) turn({ deltaY: 20 });
  assert.equal(line.index, 2);
  turn({ deltaY: -3, deltaMode: 1 });
  turn({ deltaY: 100, ctrlKey: true });
  assert.equal(line.index, 1);
});

test("the slider goes to its position", () => {
  find(".slider").value = "4";
  fire(find(".slider"), Event, "input");
  assert.equal(line.index, 4);
});
