import { find, setText } from "../../lib/dom.js";
import { formatText } from "../../lib/format.js";
import { NoResponse } from "../../lib/http.js";
import { warnBeforeUnload } from "../unload-warning.js";

/**
 * Says whether this page's edits are stored, and why not if they are held up.
 * @param {import("./edit-queue.js").EditQueue} queue
 * @param {import("../state.js").StudyState} state
 */
export function bindSaveStatus(queue, state) {
  const element = find("#save-status");
  const draw = () => {
    const count = queue.edits.filter(({ origin }) => origin).length;
    const obstacle = count ? queue.obstacle : null;
    const waiting = queue.wouldLoseWork
      ? gettext("Edits not yet sent: %(count)s. Keep this page open.")
      : gettext("Edits not yet sent: %(count)s. This browser keeps them.");
    const cause = obstacle instanceof NoResponse ? "" : `${obstacle?.message} `;
    const stored = state.node.isPrivate
      ? gettext("This line is only on your page. Add to it, and it is saved.")
      : gettext("All edits are saved.");
    const calm = count ? gettext("Saving…") : stored;
    setText(element, obstacle ? cause + formatText(waiting, { count }) : calm);
    element.classList.toggle("refusal", obstacle !== null);
    // Each edit would otherwise be read out twice.
    element.setAttribute("aria-live", obstacle ? "polite" : "off");
  };
  queue.changed.listen(draw);
  state.watch(draw);
  warnBeforeUnload(() => queue.wouldLoseWork);
}
