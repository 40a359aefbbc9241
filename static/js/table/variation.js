import { html } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { moveText } from "../lib/notation.js";
import { retireTip } from "../lib/tips.js";
import { Explorer } from "../study/explorer.js";
import { nodesOf, TreeNode } from "../study/tree.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { Line } from "../play/stepper.js" */
/** @import { LiveGame } from "./live-game.js" */

/**
 * A line that only its maker sees. A correspondence player opens it with a button. A spectator's
 * first move opens it, so until then it is the target of their moves.
 */
export class Variation {
  /** @type {Explorer | null} null while the game is shown */
  explorer = null;
  pendingMove = null;
  refusal = "";

  #game;
  #tree;
  /** The game's summary when it was left, and the node that stood for its position then. */
  #fork = /** @type {{summary: Summary, node: TreeNode | null} | null} */ (null);

  /**
   * @param {LiveGame} game
   * @param {TreeJson} tree leads to the position in which the game began
   */
  constructor(game, tree) {
    this.#game = game;
    this.#tree = tree;
    this.variant = game.variant;
  }

  /** @returns {import("../play/move-input.js").MoveTarget} */
  get moveTarget() {
    return this.explorer ?? (this.#game.table.you ? this.#game : this);
  }

  get positionKey() {
    return this.#game.viewed.position;
  }

  get colourToPlay() {
    return this.#game.end ? null : this.#game.viewed.turn;
  }

  get hints() {
    return this.#game.hints;
  }

  /** @param {MoveChoice} choice */
  play(choice) {
    retireTip("variation");
    this.open();
    this.explorer?.play(choice);
  }

  open() {
    if (this.explorer) return;
    const { summary, viewedTurn } = this.#game;
    const node = this.#viewedNode();
    this.#fork = { summary, node: viewedTurn === null ? node : null };
    this.explorer = new Explorer(this.#tree, node);
    this.explorer.changed.listen(this.#game.onChange);
  }

  close() {
    this.explorer = this.#game.viewedTurn = null;
  }

  /** The moves that lead from the game's present position to the one shown, as they are written. */
  get movesAhead() {
    const { node, summary } = this.#fork ?? {};
    const path = this.explorer?.path ?? [];
    if (!node || !path.includes(node) || summary?.position !== this.#game.summary.position)
      return [];
    return path
      .slice(path.indexOf(node) + 1)
      .flatMap(({ step }) => (step.kind === "move" ? moveText(step) : []));
  }

  /**
   * The variation from the game's first position, for the stepper.
   * @returns {Line | null}
   */
  get line() {
    const { explorer } = this;
    if (!explorer) return null;
    const beforePlay = this.#tree.steps.length - 1;
    const nodes = explorer.line.slice(beforePlay);
    return {
      index: nodes.indexOf(explorer.node),
      last: nodes.length - 1,
      goTo: (index) => explorer.show(nodes[index] ?? explorer.node),
      captures: (index) => Boolean(nodes[index]?.captures),
    };
  }

  /**
   * @param {Prompt["choices"]} choices any besides returning to the game
   * @returns {Prompt}
   */
  prompt(choices) {
    return {
      title: gettext("Your variation"),
      body: [html("p", {}, this.#progressText())],
      choices: [...choices, { label: gettext("Return to the game"), action: () => this.close() }],
      isReminder: choices.length === 0,
    };
  }

  #progressText() {
    if (this.#game.end) return gettext("The game has ended.");
    const moves = this.#game.summary.moves - (this.#fork?.summary.moves ?? 0);
    if (moves <= 0) return gettext("Only you see it.");
    return formatText(gettext("Moves in the game since: %(moves)s"), { moves });
  }

  /** Builds the game's line up to the position that is shown, and returns its last node. */
  #viewedNode() {
    const { turns, viewedTurn } = this.#game;
    const nodes = nodesOf(this.#tree);
    return turns.slice(0, viewedTurn ?? undefined).reduce((parent, event) => {
      const { colour, realms, score, turn } = event;
      const common = { parent: 0, colour, realms, score, to_move: turn ?? colour };
      const { kind } = event;
      const step = kind === "move" ? { kind, dot: event.dot } : { kind, dots: event.dots };
      return new TreeNode({ ...common, ...step }, parent);
    }, nodes.at(-1) ?? nodes[0]);
  }
}
