import { find, setText } from "../../lib/dom.js";
import { formatText } from "../../lib/format.js";
import { NoResponse } from "../../lib/http.js";
import { warnBeforeUnload } from "../unload-warning.js";

/**
 * Says whether this page's edits are stored, and why not if they are held up.
 * @param {import("./edit-queue.js").EditQueue} queue
 */
export function bindSaveStatus(queue) {
  const element = find("#save-status");
  const draw = () => {
    const count = queue.edits.filter(({ origin }) => origin).length;
    const obstacle = count ? queue.obstacle : null;
    const waiting = queue.wouldLoseWork
      ? gettext("Edits not yet sent: %(count)s. Keep this page open.")
      : gettext("Edits not yet sent: %(count)s. This browser keeps them.");
    const cause = obstacle instanceof NoResponse ? "" : `${obstacle?.message} `;
    const calm = count ? gettext("Saving…") : gettext("All edits are saved.");
    setText(element, obstacle ? cause + formatText(waiting, { count }) : calm);
    element.classList.toggle("refusal", obstacle !== null);
    // Each edit would otherwise be read out twice.
    element.setAttribute("aria-live", obstacle ? "polite" : "off");
  };
  queue.changed.listen(draw);
  draw();
  warnBeforeUnload(() => queue.wouldLoseWork);
}
