import { find, onClick, showOrHideText } from "../lib/dom.js";
import { goTo } from "../lib/go-to.js";
import { refusalMessage } from "../lib/http.js";

/** @import { StudyState } from "./state.js" */

/**
 * Makes the buttons store the position that is shown, and open the form for a game from it.
 * @param {StudyState} state
 */
export function bindPlayFromHere(state) {
  let isBusy = false;
  onClick("[data-play-from]", async ({ dataset }) => {
    if (isBusy) return;
    isBusy = true;
    const refusal = find("#no-game");
    showOrHideText(refusal, "");
    try {
      await state.whenIdle();
      const { id } = await state.request("/studies/position/", {}, state.node);
      goTo(`${dataset.playFrom}?position=${id}`);
    } catch (error) {
      showOrHideText(refusal, refusalMessage(error));
    } finally {
      isBusy = false;
    }
  });
}
