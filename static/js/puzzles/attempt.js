import { Sandbox } from "../learning/sandbox.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { sleep } from "../lib/sleep.js";
import { pointName } from "../play/screen-reader.js";
import { showAnnotations } from "../study/annotations.js";
import { isTurn, nodesOf } from "../study/tree.js";

/** @import { TreeNode } from "../study/tree.js" */

/** @typedef {PuzzleAnswer["status"] | "trying" | "hinted" | "stop-hinted"} State */

const STEP_MS = 650;

/** One attempt at a puzzle, from opening its page. The server judges each turn, and answers for Red. */
export class Attempt {
  /** @type {State} */
  state = "trying";
  /** Whether there has been no mistake and no help. */
  isClean = true;
  /** Whether an answer is awaited, or is being played on the board. */
  isBusy = false;
  /** @type {StepJson[]} what the last answer plays on the board: a reply, a refutation or a solution */
  sequel = [];

  #puzzle;
  #sandbox;
  #onChange;
  /** @type {TreeNode} the last position on a right line that has Blue to move */
  #lastRight;

  /**
   * @param {HTMLElement} root
   * @param {PuzzleData} puzzle
   * @param {(answer?: PuzzleAnswer) => void} onChange
   */
  constructor(root, puzzle, onChange) {
    this.#puzzle = puzzle;
    this.#onChange = onChange;
    [this.#lastRight] = nodesOf(puzzle.tree);
    this.#sandbox = new Sandbox(root, puzzle.tree, this.#lastRight);
    const { explorer, playableBoard } = this.#sandbox;
    showAnnotations(playableBoard.board, this.#lastRight.step.marks);
    explorer.played.listen((node) => this.#check(node));
    explorer.picked.listen(() => this.retry());
    this.#sandbox.draw();
  }

  /** The turns that are on the board. */
  get line() {
    return this.#sandbox.explorer.path.slice(1);
  }

  get movesLeft() {
    return this.#puzzle.moves - bluesMoves(this.#lastRight).length;
  }

  /** Takes a wrong turn and its refutation back. */
  retry() {
    if (this.state === "wrong" && !this.isBusy) this.#resume("trying");
  }

  async hint() {
    const step = (await this.#askForHelp("hint"))?.steps[0];
    if (!step || !isTurn(step)) return;
    const rings = step.realms.map(({ ring }) => ({ ring, style: "hinted" }));
    if (step.kind === "move") {
      this.#sandbox.marks = [...rings, { point: step.dot, style: "hinted" }];
      this.#sandbox.playableBoard.announce(`${pointName(step.dot)}.`);
    }
    this.#resume(step.kind === "move" ? "hinted" : "stop-hinted");
  }

  async showSolution() {
    const answer = await this.#askForHelp("solution");
    if (!answer) return;
    this.#resume("trying");
    await this.#playOut(this.#lastRight, answer);
  }

  /** @param {TreeNode} node */
  async #check(node) {
    const answer = await this.#ask("verdict", node);
    if (answer) await this.#playOut(node, answer);
  }

  /** @param {"hint" | "solution"} kind */
  async #askForHelp(kind) {
    const { pendingMove } = this.#sandbox.explorer;
    return this.isBusy || pendingMove ? null : this.#ask(kind, this.#lastRight);
  }

  /**
   * Returns null, and lets the player go on from the last right move, if there is no answer.
   * @param {"verdict" | "hint" | "solution"} kind
   * @param {TreeNode} node
   */
  async #ask(kind, node) {
    this.#hold();
    const question = { moves: bluesMoves(node), asks_for: kind, is_clean: this.isClean };
    try {
      /** @type {PuzzleAnswer} */
      const answer = await postForJson(this.#puzzle.answer_url, question);
      this.isClean &&= answer.status === "right" || answer.status === "solved";
      this.#onChange(answer);
      return answer;
    } catch (error) {
      this.#resume("trying", refusalMessage(error));
      return null;
    }
  }

  /**
   * @param {TreeNode} from
   * @param {PuzzleAnswer} answer
   */
  async #playOut(from, { status, steps }) {
    this.state = status;
    this.sequel = steps;
    // A STOP takes the last move's marker off the board.
    const [first, second] = steps;
    const isBeforeStop = first?.kind === "move" && second?.kind === "stop";
    this.#sandbox.marks = isBeforeStop ? [{ point: first.dot, style: "hinted" }] : [];
    this.#sandbox.draw();
    this.#hold();
    let node = from;
    for (const step of steps) {
      await sleep(STEP_MS);
      node = node.findOrAddChild(step);
      this.#sandbox.explorer.show(node);
    }
    this.isBusy = false;
    if (status !== "right") return this.#onChange();
    this.#lastRight = node;
    this.#resume(status);
  }

  #hold() {
    this.isBusy = this.#sandbox.explorer.isLocked = true;
    this.#onChange();
  }

  /** @param {State} state */
  #resume(state, refusal = "") {
    this.state = state;
    this.isBusy = false;
    this.#sandbox.resumeAt(this.#lastRight, refusal);
    this.#onChange();
  }
}

/**
 * Returns Blue's turns up to a node, without the letter that a link gives their colour.
 * @param {TreeNode} node
 */
function bluesMoves(node) {
  return node
    .path()
    .filter(({ step }) => isTurn(step) && step.colour === "blue")
    .map(({ text }) => text.slice(1));
}
