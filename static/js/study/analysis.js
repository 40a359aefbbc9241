import { find, findAll, isChecked, onClick, setText, showOrHideText } from "../lib/dom.js";
import { formatPoint, formatText } from "../lib/format.js";
import { Refusal, refusalMessage } from "../lib/http.js";
import { sleep } from "../lib/sleep.js";
import { formatChance, formatFavourite, formatLead, formatLeader, lineMarks } from "./estimates.js";
import { ownershipMap } from "./ownership.js";
import { inTurn } from "./questions.js";

/** @import { Mark } from "../board/shapes.js" */
/** @import { StudyState } from "./state.js" */
/** @import { StudyBoard } from "./study-board.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{node: TreeNode, refusal: string, isOver?: boolean}} Subject */

/** By depth. A search cannot be called back, so a long one waits for the reader to linger. */
const PAUSES_MS = [120, 200, 700];

/** The computer's best moves and its map of the position that is shown, refined while one waits. */
export class ComputerAnalysis {
  #state;
  #board;
  #sheet = find("#analysis");
  #rows = findAll("#suggestions button");
  /** @type {WeakMap<TreeNode, Advice & {depth: number}>} the deepest answer about each position */
  #answers = new WeakMap();
  /** @type {Subject | null} what is being analysed, if anything */
  #subject = null;
  /** The row whose line the board shows, or -1. */
  #previewed = -1;

  /**
   * @param {StudyState} state
   * @param {StudyBoard} board
   */
  constructor(state, board) {
    this.#state = state;
    this.#board = board;
    board.overlays.push(this);
    onClick("#suggest, #show-ownership, #analyse-again", () => this.#follow(this.#wanted));
    for (const [index, row] of this.#rows.entries()) this.#bindRow(row, index);
    state.watch(() => {
      if (this.#wanted === this.#subject?.node) this.#draw();
      else this.#follow(this.#wanted);
    });
  }

  /** @returns {Mark[]} */
  marks() {
    // The numbers of a mistake's answer would be confused with those of the best moves.
    if (!isChecked("#suggest") || this.#state.task) return [];
    const suggestions = this.#suggestions;
    const previewed = suggestions[this.#previewed];
    if (previewed) return lineMarks(previewed.line);
    return suggestions.flatMap(({ line: [turn] }, rank) => {
      const style = rank ? "suggestion lesser" : "suggestion";
      return turn?.kind === "move" ? [{ point: turn.dot, style, text: `${rank + 1}` }] : [];
    });
  }

  /** Whether the player looks for a move unaided, which the computer must not give away. */
  get #isWithheld() {
    return this.#state.task?.showsAnswer === false;
  }

  /** The position to analyse, if any. */
  get #wanted() {
    const isOn = isChecked("#suggest") || isChecked("#show-ownership");
    return isOn && !this.#isWithheld && !this.#state.hidesComputer ? this.#state.node : undefined;
  }

  #draw() {
    const [showsMoves, showsMap] = [isChecked("#suggest"), isChecked("#show-ownership")];
    const [advice, suggestions] = [this.#advice, this.#suggestions];
    const refusal = this.#subject?.refusal ?? "";
    find("#advice").hidden = (!showsMoves && !showsMap) || this.#state.hidesComputer;
    for (const part of findAll("[data-needs-computer]")) part.hidden = this.#state.hidesComputer;
    find("#suggestions").hidden = !showsMoves;
    find("#ownership-key").hidden = !showsMap;
    const isOver = this.#subject?.isOver;
    find("#no-advice").hidden = !refusal || Boolean(isOver);
    setText(find("#no-advice .refusal"), refusal);
    const waiting = this.#isWithheld
      ? gettext("Hidden while you try again.")
      : gettext("Thinking…");
    const note = isOver ? gettext("The game is over here, so there is no move to suggest.") : "";
    showOrHideText(find("#prospects"), refusal ? note : advice ? prospectsText(advice) : waiting);
    const isThinking = this.#subject !== null && !refusal && !advice?.is_final;
    this.#sheet.classList.toggle("thinking", isThinking);
    for (const [index, row] of this.#rows.entries())
      showOrHideText(row, suggestions[index]?.text ?? "");
    const { board } = this.#board;
    board.setUnderlay(showsMap && advice ? ownershipMap(advice.ownership, board.width) : []);
  }

  get #advice() {
    return this.#subject ? this.#answers.get(this.#subject.node) : undefined;
  }

  /** @returns {{text: string, line: TurnDetails[]}[]} the rows of the list */
  get #suggestions() {
    const advice = this.#advice;
    if (!advice) return [];
    const all = advice.moves.map((move) => ({ text: candidateText(move), line: move.line }));
    const colour = this.#state.node.step.to_move;
    if (advice.stops)
      all.unshift({ text: "STOP", line: [{ kind: "stop", colour, dots: "", realms: [] }] });
    return all
      .slice(0, this.#rows.length)
      .map(({ text, line }, rank) => ({ text: `${rank + 1}) ${text}`, line }));
  }

  /** @param {TreeNode | undefined} node */
  #follow(node) {
    this.#subject = node ? { node, refusal: "" } : null;
    if (this.#subject) this.#refine(this.#subject);
    this.#draw();
    this.#preview(-1);
  }

  /** @param {number} row */
  #preview(row) {
    this.#previewed = row;
    this.#board.redraw();
  }

  /**
   * Asks for ever deeper answers, for as long as this is the subject.
   * @param {Subject} subject
   */
  async #refine(subject) {
    const { node } = subject;
    const isWanted = () => this.#subject === subject && !this.#answers.get(node)?.is_final;
    const nextDepth = () => (this.#answers.get(node)?.depth ?? -1) + 1;
    const ask = async () => {
      if (!isWanted()) return;
      const body = { game: this.#sheet.dataset.game, depth: nextDepth() };
      const advice = await this.#state.request("/studies/suggest/", body, node);
      this.#answers.set(node, { ...advice, depth: body.depth });
    };
    while (isWanted() && !subject.refusal) {
      await sleep(PAUSES_MS[nextDepth()] ?? 0);
      await inTurn(ask).catch((error) => {
        subject.refusal = refusalMessage(error);
        subject.isOver = error instanceof Refusal && error.reason === "game-over";
      });
      this.#draw();
      this.#board.redraw();
    }
  }

  /**
   * @param {HTMLElement} row
   * @param {number} index
   */
  #bindRow(row, index) {
    row.addEventListener("pointermove", ({ pointerType }) => {
      if (pointerType === "mouse" && this.#previewed !== index) this.#preview(index);
    });
    row.addEventListener("focus", () => row.matches(":focus-visible") && this.#preview(index));
    for (const end of ["pointerleave", "blur"]) row.addEventListener(end, () => this.#preview(-1));
    row.addEventListener("click", () => {
      this.#state.playLine(this.#suggestions[index]?.line.slice(0, 1) ?? []);
    });
  }
}

/** @param {Advice} advice */
function prospectsText({ blue }) {
  return formatText(gettext("Expected lead: %(lead)s. Win chance: %(chance)s."), {
    lead: formatLeader(blue.lead),
    chance: formatFavourite(blue.win_chance),
  });
}

/** @param {SuggestedMove} move */
function candidateText({ dot, win_chance, lead }) {
  const values = {
    place: formatPoint(dot),
    chance: formatChance(win_chance),
    lead: formatLead(lead),
  };
  return formatText(gettext("%(place)s: %(chance)s to win, lead %(lead)s"), values);
}
