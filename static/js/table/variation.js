import { html } from "../lib/dom.js";
import { formatText } from "../lib/format.js";
import { retireTip } from "../lib/tips.js";
import { Explorer } from "../study/explorer.js";
import { nodesOf, TreeNode } from "../study/tree.js";

/** @import { Prompt } from "../play/prompt-box.js" */
/** @import { Line } from "../play/stepper.js" */
/** @import { LiveGame } from "./live-game.js" */

/** Takes a spectator's moves. The first of them leaves the game, for a line that only they see. */
export class Variation {
  /** @type {Explorer | null} null while the game is shown */
  explorer = null;

  #game;
  #tree;
  #onChange;
  #refusal = "";
  #movesWhenLeft = 0;

  /**
   * @param {LiveGame} game
   * @param {TreeJson} tree leads to the position in which the game began
   * @param {() => void} onChange
   */
  constructor(game, tree, onChange) {
    this.#game = game;
    this.#tree = tree;
    this.#onChange = onChange;
    this.variant = game.variant;
  }

  get positionKey() {
    return this.explorer?.node ?? this.#game.viewed.position;
  }

  get colourToPlay() {
    if (this.explorer) return this.explorer.colourToPlay;
    return this.#game.end ? null : this.#game.viewed.turn;
  }

  get hints() {
    return this.explorer?.hints ?? null;
  }

  get pendingMove() {
    return this.explorer?.pendingMove ?? null;
  }

  get refusal() {
    return this.explorer?.refusal ?? this.#refusal;
  }

  set refusal(text) {
    if (this.explorer) this.explorer.refusal = text;
    else this.#refusal = text;
  }

  /** @param {MoveChoice} choice */
  play(choice) {
    retireTip("variation");
    if (!this.explorer) {
      this.#movesWhenLeft = this.#game.summary.moves;
      this.explorer = new Explorer(this.#tree, this.#viewedNode(), this.#onChange);
    }
    this.explorer.play(choice);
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

  /** @returns {Prompt | null} */
  prompt() {
    if (!this.explorer) return null;
    const back = () => {
      this.explorer = this.#game.viewedTurn = null;
    };
    return {
      title: gettext("Your variation"),
      body: [html("p", {}, this.#newsText())],
      choices: [{ label: gettext("Return to the game"), action: back }],
      isReminder: true,
    };
  }

  #newsText() {
    if (this.#game.end) return gettext("The game has ended.");
    const moves = this.#game.summary.moves - this.#movesWhenLeft;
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
