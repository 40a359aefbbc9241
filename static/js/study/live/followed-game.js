import { html } from "../../lib/dom.js";

/** @import { Prompt } from "../../play/prompt-box.js" */
/** @import { StudyState } from "../state.js" */
/** @import { Presentation } from "./presentation.js" */

/** Keeps a board that shows a game's latest move on it, and says when it shows a variation. */
export class FollowedGame {
  #state;
  #latest;

  /**
   * @param {StudyState} state
   * @param {Presentation} presentation
   */
  constructor(state, presentation) {
    this.#state = state;
    this.#latest = latestPlayed(state.root);
    state.editable.changed.listen(() => {
      const [before, latest] = [this.#latest, latestPlayed(state.root)];
      this.#latest = latest;
      const wasThere = latest.key !== before.key && state.node.key === before.key;
      const isWriting = document.activeElement?.id === "comment";
      if (wasThere && !presentation.isLed && !isWriting) presentation.moveTo(latest);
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

/** @param {import("../tree.js").TreeNode} root */
export function latestPlayed(root) {
  let last = root;
  for (let next = /** @type {typeof root | undefined} */ (root); next; ) {
    last = next;
    next = last.children.find((child) => child.isPlayed);
  }
  return last;
}
