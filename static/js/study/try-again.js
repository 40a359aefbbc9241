import { html } from "../lib/dom.js";
import { colourName, formatPoint, formatText } from "../lib/format.js";
import { postForJson, refusalMessage } from "../lib/http.js";
import { formatChance, formatLead, lineMarks } from "./estimates.js";
import { requestOf } from "./explorer.js";
import { inTurn } from "./questions.js";
import { isTurn } from "./tree.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { StudyState } from "./state.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * A mistake that is open. What is shown of it follows from the position on the board: the mistake's
 * own, the one before it, or that of the attempt.
 * @typedef {object} Retry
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
  #state;
  #mistakes;
  #again = { label: gettext("Try again"), action: () => this.#goBack(false) };
  #reveal = { label: gettext("Show the answer"), action: () => this.#goBack(true) };

  /**
   * @param {string} address where an attempt is graded
   * @param {StudyState} state
   * @param {Mistake[]} mistakes in the order of play
   */
  constructor(address, state, mistakes) {
    this.#address = address;
    this.#state = state;
    this.#mistakes = mistakes;
    state.played.listen((node) => this.#grade(node));
  }

  /** @param {Mistake} mistake */
  open(mistake) {
    const node = this.#state.gameTurn(mistake.move);
    if (!node?.parent) return;
    // With no better turn, there is nothing to look for.
    const retry = { mistake, node, before: node.parent, showsAnswer: !mistake.better };
    this.#state.selectForMove(node, retry);
  }

  /** @returns {Mark[]} */
  marks() {
    const { retry, task, node } = this.#state;
    if (task) {
      const { step } = task.node;
      const answer = task.showsAnswer ? lineMarks(task.mistake.line) : [];
      if (step.kind !== "move") return answer;
      return [{ point: step.dot, style: "suggestion lesser", text: "?" }, ...answer];
    }
    const better = this.#mistakes.find(({ move }) => this.#state.gameTurn(move) === node)?.better;
    if (retry || !better || better === "stop") return [];
    return [{ point: better, style: "suggestion", text: "!" }];
  }

  /** @returns {Prompt | null} */
  prompt() {
    const { retry, node } = this.#state;
    if (!retry) return null;
    if (node === retry.attempt?.node) return this.#gradePrompt(retry, retry.attempt);
    if (node === retry.node) return this.#mistakePrompt(retry);
    return retry.showsAnswer ? this.#answerPrompt(retry) : this.#taskPrompt(retry);
  }

  /** @param {TreeNode} node has just been reached by a move or a STOP on the board */
  async #grade(node) {
    const [state, { step }] = [this.#state, node];
    const { retry } = state;
    if (retry?.before !== node.parent || !retry.mistake.better || !isTurn(step)) return;
    const waiting = { ...retry, attempt: { node } };
    state.setRetry(waiting);
    const turn = step.kind === "stop" ? { stop: true } : requestOf(step);
    const body = { move: retry.mistake.move, ...turn };
    const ask = async () => state.retry === waiting && postForJson(this.#address, body);
    const attempt = await inTurn(ask).then(
      (grade) => ({ node, grade }),
      (error) => ({ node, refusal: refusalMessage(error) }),
    );
    if (state.retry === waiting) state.setRetry({ ...retry, attempt });
  }

  /** @param {Retry} retry */
  #mistakePrompt({ mistake }) {
    const [best = "", played = ""] = mistake.win_chances.map(formatChance);
    const text = gettext("Win chance: %(played)s, against %(best)s with the better move.");
    const choices = mistake.better ? [this.#again, this.#reveal] : [this.#reveal];
    return promptOf(mistakeTitle(mistake), [formatText(text, { best, played })], choices);
  }

  /** @param {Retry} retry */
  #taskPrompt(retry) {
    const colour = retry.before.step.to_move;
    const title =
      colour === "blue"
        ? gettext("Find a better move for Blue")
        : gettext("Find a better move for Red");
    const hint =
      retry.node.step.kind === "move"
        ? gettext("Play it on the board. “?” marks the move of the game.")
        : gettext("Play it on the board, in place of STOP.");
    const stop = { label: "STOP", action: () => this.#state.stop(colour) };
    const stops = this.#state.variant === "no-territory" ? [stop] : [];
    return promptOf(title, [hint], [this.#reveal, ...stops]);
  }

  /**
   * @param {Retry} retry
   * @param {Attempt} attempt
   */
  #gradePrompt(retry, { grade, refusal }) {
    const again = [this.#again, this.#reveal];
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
    const choices = isSolved ? [this.#next(retry), this.#reveal] : again;
    return { ...promptOf(titles[grade.verdict], [], choices), details: [gradeTable(grade)] };
  }

  /** @param {Retry} retry */
  #answerPrompt(retry) {
    const { line } = retry.mistake;
    const playLine = {
      label: gettext("Play the line"),
      action: () => this.#state.playLine(line),
    };
    return promptOf(
      answerTitle(retry.mistake),
      line.length > 1 ? [gettext("The numbers show how the game might have gone on.")] : [],
      [this.#next(retry), ...(line.length ? [playLine] : [])],
    );
  }

  /** @param {Retry} retry */
  #next({ mistake, node }) {
    const state = this.#state;
    const next = this.#mistakes.find(({ move }) => move > mistake.move && state.gameTurn(move));
    return next
      ? { label: gettext("Next mistake"), action: () => this.open(next) }
      : { label: gettext("Done"), action: () => state.selectForMove(node, null) };
  }

  /** @param {boolean} showsAnswer */
  #goBack(showsAnswer) {
    const { retry } = this.#state;
    if (!retry) return;
    this.#state.selectForMove(retry.before, { ...retry, showsAnswer, attempt: undefined });
  }
}

/** @param {Mistake} mistake */
export function mistakeTitle({ move, colour, loss }) {
  const text = loss
    ? ngettext(
        "Move %(move)s: %(colour)s lost about %(loss)s dot",
        "Move %(move)s: %(colour)s lost about %(loss)s dots",
        loss,
      )
    : gettext("Move %(move)s: %(colour)s missed a chance");
  return formatText(text, { move, loss, colour: colourName(colour) });
}

/** @param {Mistake} mistake */
function answerTitle({ better, line: [move] }) {
  if (!better) return gettext("It was better to play on");
  if (better === "stop") return gettext("It was better to press STOP");
  const text = move?.realms.some(({ owner }) => owner === move.colour)
    ? gettext("Better was %(place)s, closing a realm")
    : gettext("Better was %(place)s");
  return formatText(text, { place: formatPoint(better) });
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
  /** @type {[string, Prospects][]} */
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
