import { html } from "../lib/dom.js";
import { colourName, formatText } from "../lib/format.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { pointName } from "../play/screen-reader.js";
import { formatChance, formatLead, lineMarks } from "./estimates.js";
import { requestOf } from "./explorer.js";
import { inTurn } from "./questions.js";
import { isTurn } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * A mistake that is open. What is shown of it follows from the position on the board: the mistake's
 * own, the one before it, or that of the attempt.
 * @typedef {object} Exercise
 * @property {Mistake} mistake
 * @property {TreeNode} node
 * @property {TreeNode} before
 * @property {boolean} showsAnswer
 * @property {Attempt} [attempt]
 *
 * @typedef {{node: TreeNode, grade?: Grade, refusal?: string}} Attempt
 */

/** Takes a player through one mistake: what it cost, their own tries, and the answer. */
export class TryAgain {
  #address;
  #explorer;
  #page;
  /** @type {Exercise | null} */
  #exercise = null;

  /**
   * @param {string} address where an attempt is graded
   * @param {Explorer} explorer
   * @param {object} page
   * @param {() => Map<TreeNode, Mistake>} page.mistakes in the order of play
   * @param {(node: TreeNode) => void} page.show
   * @param {() => void} page.onChange
   */
  constructor(address, explorer, page) {
    this.#address = address;
    this.#explorer = explorer;
    this.#page = page;
  }

  get mistakeNode() {
    return this.#exercise?.node;
  }

  /** Whether the player is looking for a move, which the computer must not give away. */
  get isUnaided() {
    const exercise = this.#exercise;
    return exercise?.before === this.#explorer.node && !exercise.showsAnswer;
  }

  get showsAnswer() {
    const exercise = this.#exercise;
    return exercise?.before === this.#explorer.node && exercise.showsAnswer;
  }

  /** @param {TreeNode} node */
  open(node) {
    const mistake = this.#page.mistakes().get(node);
    if (!mistake || !node.parent) return;
    this.#exercise = { mistake, node, before: node.parent, showsAnswer: false };
    this.#page.show(node);
  }

  /** Closes the mistake once the board has left it, or an edit has removed it. */
  follow() {
    if (!this.#exercise) return;
    const { mistake, node, before, attempt } = this.#exercise;
    const isShown = [node, before, attempt?.node].includes(this.#explorer.node);
    if (!isShown || this.#page.mistakes().get(node) !== mistake) this.#exercise = null;
    else if (this.#explorer.node === before && !canRetry(mistake))
      this.#exercise.showsAnswer = true;
  }

  /** @param {TreeNode} node has just been reached by a move or a STOP on the board */
  async onPlayed(node) {
    const [exercise, { step }] = [this.#exercise, node];
    if (exercise?.before !== node.parent || !canRetry(exercise.mistake) || !isTurn(step)) return;
    /** @type {Attempt} */
    const attempt = { node };
    exercise.attempt = attempt;
    const turn = step.kind === "stop" ? { stop: true } : requestOf(step);
    try {
      attempt.grade = await inTurn(async () =>
        this.#exercise?.attempt === attempt
          ? postForJson(this.#address, { move: exercise.mistake.move, ...turn })
          : undefined,
      );
    } catch (error) {
      attempt.refusal = refusalMessage(error);
    }
    this.#page.onChange();
  }

  /** @returns {Mark[]} */
  marks() {
    const exercise = this.#exercise;
    if (exercise?.before !== this.#explorer.node) return [];
    const { mistake, node, showsAnswer } = exercise;
    const played = node.step.kind === "move" ? node.step.dot : null;
    const answer = mistake.line
      ? lineMarks(mistake.line)
      : [{ point: mistake.better ?? "", style: "suggestion", text: "!" }];
    return [
      ...(played ? [{ point: played, style: "suggestion lesser", text: "?" }] : []),
      ...(showsAnswer ? answer : []),
    ];
  }

  /** @returns {Prompt | null} */
  prompt() {
    const [exercise, { node }] = [this.#exercise, this.#explorer];
    if (!exercise) return null;
    if (node === exercise.attempt?.node) return this.#gradePrompt(exercise, exercise.attempt);
    if (node === exercise.node) return this.#mistakePrompt(exercise);
    return exercise.showsAnswer ? this.#answerPrompt(exercise) : this.#taskPrompt(exercise);
  }

  /** @param {Exercise} exercise */
  #mistakePrompt(exercise) {
    const { mistake, node } = exercise;
    const [best, played] = mistake.win_chances?.map(formatChance) ?? [];
    const text = gettext("Win chance: %(played)s, against %(best)s with the better move.");
    return promptOf(
      mistakeTitle(node, mistake),
      best && played ? [formatText(text, { best, played })] : [],
      [...(canRetry(mistake) ? [this.#retry(exercise)] : []), this.#reveal(exercise)],
    );
  }

  /** @param {Exercise} exercise */
  #taskPrompt(exercise) {
    const colour = exercise.before.step.to_move;
    const title =
      colour === "blue"
        ? gettext("Find a better move for Blue")
        : gettext("Find a better move for Red");
    const hint =
      exercise.node.step.kind === "move"
        ? gettext("Play it on the board. “?” marks the move of the game.")
        : gettext("Play it on the board, in place of STOP.");
    const stop = { label: "STOP", action: () => this.#explorer.stop(colour) };
    const stops = this.#explorer.variant === "no-territory" ? [stop] : [];
    return promptOf(title, [hint], [this.#reveal(exercise), ...stops]);
  }

  /**
   * @param {Exercise} exercise
   * @param {Attempt} attempt
   */
  #gradePrompt(exercise, { grade, refusal }) {
    const again = [this.#retry(exercise), this.#reveal(exercise)];
    if (refusal) return promptOf(gettext("The move could not be judged"), [refusal], again);
    if (!grade) return promptOf(gettext("Thinking…"), [], []);
    const titles = {
      best: gettext("That is the computer's move!"),
      good: gettext("Good! That is about as strong as the computer's move."),
      better: gettext("Better than in the game, but there is a stronger move."),
      "no-better": gettext("That is no better than the move of the game."),
      played: gettext("That is the move of the game."),
    };
    const isSolved = grade.verdict === "best" || grade.verdict === "good";
    const choices = isSolved ? [this.#next(exercise), this.#reveal(exercise)] : again;
    return { ...promptOf(titles[grade.verdict], [], choices), details: [gradeTable(grade)] };
  }

  /** @param {Exercise} exercise */
  #answerPrompt(exercise) {
    const { line = [] } = exercise.mistake;
    const playLine = {
      label: gettext("Play the line"),
      action: () => this.#explorer.playLine(line),
    };
    return promptOf(
      answerTitle(exercise.mistake),
      line.length > 1 ? [gettext("The numbers show how the game might have gone on.")] : [],
      [this.#next(exercise), ...(line.length ? [playLine] : [])],
    );
  }

  /** @param {Exercise} exercise */
  #retry(exercise) {
    return { label: gettext("Try again"), action: () => this.#goBack(exercise, false) };
  }

  /** @param {Exercise} exercise */
  #reveal(exercise) {
    return { label: gettext("Show the answer"), action: () => this.#goBack(exercise, true) };
  }

  /** @param {Exercise} exercise */
  #next({ node }) {
    const nodes = [...this.#page.mistakes().keys()];
    const next = nodes[nodes.indexOf(node) + 1];
    const close = () => {
      this.#exercise = null;
      this.#page.show(node);
    };
    return next
      ? { label: gettext("Next mistake"), action: () => this.open(next) }
      : { label: gettext("Done"), action: close };
  }

  /**
   * @param {Exercise} exercise
   * @param {boolean} showsAnswer
   */
  #goBack(exercise, showsAnswer) {
    Object.assign(exercise, { showsAnswer, attempt: undefined });
    this.#page.show(exercise.before);
  }
}

/**
 * @param {TreeNode} node
 * @param {Mistake} mistake
 */
export function mistakeTitle({ step, number }, { loss }) {
  const text = loss
    ? ngettext(
        "Move %(move)s: %(colour)s lost about %(loss)s dot",
        "Move %(move)s: %(colour)s lost about %(loss)s dots",
        loss,
      )
    : gettext("Move %(move)s: %(colour)s missed a chance");
  return formatText(text, {
    move: number,
    loss,
    colour: isTurn(step) ? colourName(step.colour) : "",
  });
}

/** @param {Mistake} mistake */
function canRetry({ better, line }) {
  return Boolean(better && line);
}

/** @param {Mistake} mistake */
function answerTitle({ better, line }) {
  if (!better) return gettext("It was better to play on");
  if (better === "stop") return gettext("It was better to press STOP");
  const [move] = line ?? [];
  const text = move?.realms.some(({ owner }) => owner === move.colour)
    ? gettext("Better was %(place)s, closing a realm")
    : gettext("Better was %(place)s");
  return formatText(text, { place: pointName(better) });
}

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {Prompt["choices"]} choices
 * @returns {Prompt}
 */
function promptOf(title, lines, choices) {
  return { title, body: lines.map((line) => html("p", {}, line)), choices };
}

/** @param {Grade} grade */
function gradeTable({ tried, played, best }) {
  const headings = [gettext("Lead"), gettext("Win chance")];
  /** @type {[string, Estimate][]} */
  const estimates = [
    [gettext("Your move"), tried],
    [gettext("In the game"), played],
    [gettext("The computer's"), best],
  ];
  const rows = estimates.map(([name, { lead, win_chance }]) => {
    const cells = [formatLead(lead), formatChance(win_chance)].map((text) => html("td", {}, text));
    return html("tr", {}, html("th", { scope: "row" }, name), ...cells);
  });
  const columns = headings.map((text) => html("th", { scope: "col" }, text));
  const head = html("thead", {}, html("tr", {}, html("td", {}), ...columns));
  return html("table", { className: "score-table" }, head, html("tbody", {}, ...rows));
}
