import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { hold, holdMoved, SETTLE_MS } from "../../static/js/lib/stray-presses.js";
import "../../static/js/pages/double-submit.js";
import { pass, stopTime } from "./support/fake-time.js";
import { click, fire, key, pointer } from "./support/input.js";

const HERE = [100, 100];
const TOUCH = { pointerType: "touch" };
/** The texts of the controls that a click has reached. */
const reached = [];
document.addEventListener("click", (event) => {
  reached.push(event.target.textContent);
  event.preventDefault();
});

beforeEach(() => {
  stopTime();
  reached.length = 0;
  document.body.innerHTML = '<main></main><p id="toast"></p>';
});

/** Replaces the page's controls, of which the first lies at HERE. */
function show(markup) {
  find("main").innerHTML = markup;
  const controls = [...find("main").querySelectorAll("a, button, svg, textarea")];
  mock.method(document, "elementFromPoint", () => controls[0] ?? find("main"));
  for (const each of controls) each.getClientRects = () => (each.isConnected ? [{}] : []);
  return controls;
}

function pressNew(markup, place = HERE, fields = {}) {
  click(show(markup)[0], place, fields);
}

function openNextPage(markup) {
  dispatchEvent(new Event("pagehide"));
  const controls = show(markup);
  dispatchEvent(new Event("DOMContentLoaded"));
  return controls;
}

const toast = () => find("#toast").textContent;

test("the second half of a double click does not press what has taken the place", () => {
  pressNew("<button>Return</button>");
  pass(SETTLE_MS - 50);
  pressNew("<button>Accept</button>");
  assert.deepEqual([reached, toast()], [["Return"], "A double click counts once."]);
  pass(50);
  pressNew("<button>Accept</button>");
  assert.deepEqual(reached, ["Return", "Accept"]);
});

test("a finger may land further from its first tap than a mouse", () => {
  for (const [fields, right, counts] of [
    [{}, 4, false],
    [{}, 5, true],
    [TOUCH, 20, false],
    [TOUCH, 21, true],
  ]) {
    pass(SETTLE_MS);
    pressNew("<button>Send</button>", HERE, fields);
    pressNew("<button>Withdraw</button>", [HERE[0] + right, HERE[1]], fields);
    assert.equal(reached.splice(0).includes("Withdraw"), counts);
  }
});

test("quick presses of one button all count, even across a redraw, unless it acts once", () => {
  for (let times = 0; times < 3; times++) pressNew("<button>Give 15 s</button>");
  pass(SETTLE_MS);
  for (let times = 0; times < 3; times++) pressNew("<button data-once>More</button>");
  assert.deepEqual(reached, [...Array(3).fill("Give 15 s"), "More"]);
});

test("a neighbour is a new aim, unless the first button has gone from beside it", () => {
  const beside = [HERE[0] + 15, HERE[1]];
  const [first, neighbour] = show("<button>More</button><button>Draw</button>");
  click(first, HERE, TOUCH);
  click(neighbour, beside, TOUCH);
  assert.deepEqual(reached.splice(0), ["More", "Draw"]);

  pass(SETTLE_MS);
  click(first, HERE, TOUCH);
  document.elementFromPoint.mock.mockImplementation(() => find("main"));
  click(neighbour, beside, TOUCH);
  assert.deepEqual(reached, ["More"]);
});

test("a held button takes no click, but takes a key unless it replaced its like", () => {
  const [button] = show("<button>Accept</button>");
  hold(button);
  click(button, HERE);
  assert.match(toast(), /has just changed/);
  button.focus();
  button.toggleAttribute("data-replaces", true);
  key("Enter");
  assert.deepEqual([reached, button.ariaDisabled], [[], "true"]);
  button.toggleAttribute("data-replaces", false);
  key("Enter");
  assert.deepEqual(reached, ["Accept"]);
  pass(SETTLE_MS);
  click(button, HERE);
  assert.deepEqual([reached.length, button.ariaDisabled], [2, null]);
});

test("a redraw holds the buttons that it has moved or brought, and no others", () => {
  const rows = (...names) => {
    const buttons = show(names.map((name) => `<button name="${name}">Accept</button>`).join(""));
    for (const [row, each] of buttons.entries()) each.getBoundingClientRect = () => ({ top: row });
  };
  rows("ala", "olek", "ewa");
  holdMoved("button", () => rows("ala", "ewa", "jan"));
  const held = [...document.querySelectorAll("[data-settling]")].map(({ name }) => name);
  assert.deepEqual(held, ["ewa", "jan"]);
});

test("a held Enter presses once, except where it steps on or types", () => {
  const [gift, step, notes] = show(
    "<button>Give</button><p data-repeats><button>Back</button></p><textarea></textarea>",
  );
  for (const button of [gift, step]) {
    button.focus();
    for (const repeat of [false, true, true]) key("Enter", { repeat });
  }
  assert.deepEqual(
    [reached, toast()],
    [["Give", "Back", "Back", "Back"], "A held key counts once."],
  );
  notes.focus();
  assert.equal(key("Enter", { repeat: true }), true);
});

test("a second Enter does not press the button that was handed the focus", () => {
  for (const name of ["Decline", "Give"]) {
    show(`<button>${name}</button>`)[0].focus();
    key("Enter");
  }
  assert.deepEqual(reached, ["Decline"]);
  pass(SETTLE_MS);
  key("Enter");
  assert.deepEqual(reached, ["Decline", "Give"]);
});

test("the second half of a double click reaches no board and no form on the next page", () => {
  pressNew("<button>Accept</button>");
  const [board] = openNextPage('<svg role="application"></svg>');
  assert.equal(pointer(board, "pointerdown", HERE), false);

  pass(SETTLE_MS);
  pressNew("<button>Rematch</button>");
  const [again] = openNextPage("<form><button>Rematch</button></form>");
  assert.equal(again.ariaDisabled, "true");
});

test("a link is the same on the next page, and an old press is forgotten", () => {
  const next = '<a href="#next">Next</a>';
  pressNew(next);
  click(openNextPage(next)[0], HERE);
  pass(3050);
  click(openNextPage("<button>Accept</button>")[0], HERE);
  assert.deepEqual(reached, ["Next", "Next", "Accept"]);
});

test("a form on its way is sent again only by another button, or after five seconds", () => {
  const [yes, no] = show('<form method="post"><button>Yes</button><button>No</button></form>');
  const submit = (submitter) => fire(find("form"), Event, "submit", { submitter });
  assert.deepEqual([submit(yes), submit(no), submit(no)], [true, true, false]);
  assert.equal(toast(), "Waiting for the server…");
  pass(5000);
  assert.equal(submit(no), true);
  find("form").method = "get";
  assert.equal(submit(no), true);
});

test("a form that one comes back to is a new one", () => {
  show('<form method="post"><input name="form_id" value="first"></form>');
  fire(find("form"), Event, "submit");
  fire(document, Event, "pageshow", { persisted: false });
  assert.equal(find("input").value, "first");
  fire(document, Event, "pageshow", { persisted: true });
  assert.notEqual(find("input").value, "first");
  assert.equal(fire(find("form"), Event, "submit"), true);
});
