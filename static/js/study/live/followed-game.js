import { html } from "../../lib/dom.js";

/** @import { Prompt } from "../../play/prompt-box.js" */
/** @import { StudyState } from "../state.js" */
/** @import { TreeNode } from "../tree.js" */
/** @import { Presentation } from "./presentation.js" */

/** Keeps a board that shows a game's latest move on it, and says when it shows a variation. */
export class FollowedGame {
  #state;
  #latest;

  /**
   * @param {StudyState} state
   * @param {Presentation} following
   */
  constructor(state, following) {
    this.#state = state;
    this.#latest = latestPlayed(state.root);
    state.editable.changed.listen(() => {
      const [before, latest] = [this.#latest, latestPlayed(state.root)];
      this.#latest = latest;
      if (latest.key === before.key) return;
      const guess = guessOf(latest);
      const wasThere = state.node.key === before.key || state.node === guess;
      if (guess) state.editable.removePrivate(guess);
      const isWriting = document.activeElement?.id === "comment";
      if (wasThere && !following.isLed && !isWriting) following.moveTo(latest);
    });
  }

  marks() {
    return [];
  }

  /** @returns {Prompt | null} */
  prompt() {
    const { node } = this.#state;
    if (!node.layer.isVariation) return null;
    const action = () => this.#state.select(this.#latest);
    return {
      title: gettext("A variation"),
      body: [html("p", {}, gettext("The dots in dashed rings were not played."))],
      choices: [{ label: gettext("Return to the game"), action }],
      isReminder: true,
    };
  }
}

/**
 * The same move, if a watcher has tried it and nothing after it. It is no variation any more.
 * @param {TreeNode} played
 */
function guessOf({ parent, text }) {
  const twin = parent?.children.find((child) => child.isPrivate && child.text === text);
  return twin?.children.length ? undefined : twin;
}

/** @param {TreeNode} root */
export function latestPlayed(root) {
  let last = root;
  for (let next = /** @type {TreeNode | undefined} */ (root); next; ) {
    last = next;
    next = last.children.find((child) => child.isPlayed);
  }
  return last;
}
