// A spectator's variations, and a correspondence player's conditional moves and notes.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { find } from "../../static/js/lib/dom.js";
import { settle } from "./support/fake-time.js";
import { fire } from "./support/input.js";
import {
  DIAMOND,
  drawn,
  isOffered,
  moveCommand,
  OPENING,
  openTable,
  text,
  texts,
} from "./support/table.js";

const NO_SCORE = { blue: 0, red: 0 };
const TREE = {
  set_up: { blue: "", red: "" },
  steps: [{ parent: -1, score: NO_SCORE, to_move: "blue" }],
};

async function open(moves, options, { variant = "old-standard", ...data } = {}) {
  const tree = { ...TREE, variant };
  const table = await openTable(moves, { ...options, variant, data: { tree, ...data } });
  const requests = table.holdRequests();
  /** Picks a point, and has the server allow the move. */
  const tryMove = (colour, dot, fields = {}) => {
    table.pick(dot);
    const to_move = colour === "blue" ? "red" : "blue";
    const step = { kind: "move", colour, dot, realms: [], score: NO_SCORE, to_move, ...fields };
    return requests.at(-1).reply({ step, hints: null });
  };
  return { table, requests, tryMove };
}

const watch = (moves, data) => open(moves, { you: null }, data);
const correspond = (moves, lines = []) => open(moves, { time_control: { days: 3 } }, { lines });

function type(notes) {
  find("#notes").value = notes;
  fire(find("#notes"), Event, "input");
}

test("a spectator's variation is private, and one press returns to the game", async () => {
  const { table, requests, tryMove } = await watch(OPENING, { variant: "territory" });
  assert.match(text("#status"), /try a variation/);
  table.pick("cc");
  const score = { blue: 1, red: 0 };
  await tryMove("blue", "cd", { realms: [DIAMOND], score });
  const { tree, choice } = requests[0].body;
  assert.equal(tree.steps.map(({ dot }) => dot).join(" "), ` ${OPENING}`);
  assert.deepEqual(choice, { move: "cd", enclose: ["cc"], enclose_all: false });
  await tryMove("red", "ee", { score });
  assert.deepEqual([texts(".captured"), text("#prompt p")], [["1", "0"], "Only you see it."]);

  table.move("aa");
  assert.equal(text("#prompt p"), "Moves in the game since: 1");
  table.press("Previous move");
  await tryMove("red", "ff");
  assert.deepEqual([drawn(".dot").slice(6), text(".move-number")], [["cd", "ff"], "8/8"]);

  table.press("Return to the game");
  assert.deepEqual([drawn(".dot").slice(6), texts(".captured")], [["aa"], ["0", "0"]]);
  assert.deepEqual([text("#status"), table.commands()], ["Red to move", []]);
});

test("a variation can begin at an earlier move, and outlast the game", async () => {
  const { table, tryMove } = await watch("cb cc bc gg");
  table.press("Previous move");
  table.pick("cc");
  assert.equal(text("#refusal"), "That point already has a dot.");
  await tryMove("red", "hh");
  table.end("resignation", "blue");
  assert.equal(text("#prompt p"), "The game has ended.");
  await tryMove("blue", "gg");
  assert.deepEqual(drawn(".dot.blue"), ["cb", "bc", "gg"]);
  table.press("Return to the game");
  table.pick("aa");
  assert.deepEqual([text("#status h2"), drawn(".dot")], ["Blue wins", ["cb", "cc", "bc", "gg"]]);
});

test("a spectator sees an offer, but cannot answer it", async () => {
  const { table } = await watch(OPENING);
  table.offer("red", "draw");
  assert.deepEqual([text("#prompt"), text("#unseen-offer")], ["Red offers a draw", ""]);
});

test("a correspondence move must be confirmed, and a tried one is never sent", async () => {
  const { table, tryMove } = await correspond("aa bb");
  table.press("Try a line");
  await tryMove("blue", "cc");
  await tryMove("red", "dd");
  assert.deepEqual([table.commands(), isOffered("Save the line")], [[], false]);
  table.offer("red", "draw");
  assert.equal(text("#unseen-offer"), "Red offers a draw");
  table.press("Resign");
  assert.deepEqual(drawn(".dot"), ["aa", "bb"]);

  table.pick("ee");
  assert.deepEqual(table.commands(), []);
  table.press("Confirm");
  assert.deepEqual(table.commands(), [moveCommand(2, "ee")]);
});

test("a line that ends with one's own answer can be saved, and removed again", async () => {
  const { table, requests, tryMove } = await correspond("aa");
  table.press("Try a line");
  await tryMove("red", "bb");
  assert.equal(isOffered("Save the line"), false);
  await tryMove("blue", "cd", { realms: [DIAMOND] });
  const line = ["bb", `cd.${DIAMOND.ring}`];

  table.press("Save the line");
  await settle();
  await requests.at(-1).reply({ type: "refused", message: "You have too many lines." }, 409);
  assert.equal(text("#refusal"), "You have too many lines.");
  table.press("Save the line");
  await settle();
  assert.deepEqual(requests.at(-1).body, { add: line, position: 1 });
  await requests.at(-1).reply({ lines: [line] });
  assert.deepEqual([texts("#lines .side"), drawn(".dot")], [["2·2", "3·4×"], ["aa"]]);

  table.press("Remove");
  await settle();
  assert.deepEqual(requests.at(-1).body, { remove: line });
});

test("after a move, lines are fetched anew, and an older variation cannot be saved", async () => {
  const { table, requests, tryMove } = await correspond("aa", [["bb", "cc", "dd", "ee"]]);
  table.press("Try a line");
  await tryMove("red", "ff");
  await tryMove("blue", "gg");
  table.move("bb");
  table.move("cc");
  assert.deepEqual([texts("#lines li"), isOffered("Save the line")], [[], false]);
  await settle();
  await requests.at(-1).reply({ lines: [["dd", "ee"]] });
  assert.deepEqual(texts("#lines .side"), ["4·4", "5·5"]);
});

test("a note whose answer is lost is sent again before the newer one", async () => {
  const { table, requests } = await correspond("aa");
  type("one");
  table.wait(600);
  await settle();
  await requests[0].lose();
  assert.match(text("#notes-status"), /did not answer/);
  find("#notes").value = "one two";
  table.wait(5000);
  await settle();
  await requests[1].reply({});
  await requests[2].reply({});
  assert.deepEqual(
    requests.map(({ body }) => [body.previous, body.notes]),
    [
      ["", "one"],
      ["", "one"],
      ["one", "one two"],
    ],
  );
  assert.equal(text("#notes-status"), "Saved.");
});

test("a refused note is not sent again, and the browser asks before it is lost", async () => {
  const { table, requests } = await correspond("aa");
  assert.equal(fire(document, Event, "beforeunload"), true);
  type("one");
  fire(find("#notes"), Event, "change");
  await settle();
  await requests[0].reply({ type: "refused", message: "Changed in another tab." }, 409);
  table.wait(5000);
  await settle();
  assert.deepEqual([requests.length, text("#notes-status")], [1, "Changed in another tab."]);
  assert.equal(fire(document, Event, "beforeunload"), false);
});

test("a link waits for the note", async () => {
  const { requests } = await correspond("aa");
  const { mock: visits } = mock.method(location, "assign", () => {});
  type("one");
  assert.equal(fire(find("#next-game"), MouseEvent, "click"), false);
  await settle();
  assert.deepEqual([visits.callCount(), text("#toast")], [0, "Saving your note…"]);
  await requests[0].reply({});
  assert.deepEqual(visits.calls[0].arguments, ["http://127.0.0.1/games/next/"]);
});
