import { find, html } from "../lib/dom.js";
import { refusalMessage } from "../lib/http.js";
import { showToast } from "../lib/toast.js";
import { backupsOf, showBackups } from "../study/backups.js";
import { EditQueue, unsentEdits } from "../study/live/edit-queue.js";
import { asLost, commentsIn, lostEdits } from "../study/live/lost-work.js";
import { rescue } from "../study/live/rescue.js";

const section = find("#unsaved-work");
const user = Number(section.dataset.user);

// Edits that were made offline need not wait until their study is opened again.
for (const study of new Set(unsentEdits.of(user).map((edit) => edit.study))) {
  new EditQueue(study, user).answered.listen(({ edit, outcome }) => {
    const lost = outcome.type === "refused" && asLost(edit, outcome.message);
    if (lost && lostEdits.put(lost)) showLostWork();
  });
}

/** With its comments, since the study may be gone. */
function showLostWork() {
  const all = lostEdits.of(user);
  const rows = [...new Set(all.map((edit) => edit.study))].map((study) => {
    const edits = all.filter((edit) => edit.study === study);
    const onclick = () => {
      if (!confirm(gettext("Discard this unsaved work?"))) return;
      for (const { id } of edits) lostEdits.remove(id);
      showLostWork();
    };
    const title = html("span", { className: "nick" }, edits[0]?.origin.title ?? "");
    const about = html(
      "span",
      { className: "about" },
      title,
      html("small", {}, edits[0]?.reason ?? ""),
    );
    const open = html(
      "a",
      { className: "button", href: `/studies/${study}/` },
      gettext("Open its board"),
    );
    const keep = () => rescue(edits).catch((error) => showToast(refusalMessage(error)));
    const buttons = html(
      "div",
      { className: "buttons small" },
      open,
      html("button", { onclick: keep }, gettext("Make it a study")),
      html("button", { onclick }, gettext("Discard")),
    );
    const texts = commentsIn(edits).map((text) =>
      html("blockquote", { className: "users-text" }, text),
    );
    return html("li", {}, about, buttons, ...texts);
  });
  find("#lost-edits").hidden = !rows.length;
  find("#lost-edits ul").replaceChildren(...rows);
}

addEventListener("pageshow", () => {
  showLostWork();
  showBackups(
    section,
    () => backupsOf(section.dataset.user ?? ""),
    ({ board }) => {
      // A board is named by its path, and then its query with no question mark.
      const href = board.replace(/\/(?=\w+=)/, "/?");
      return html("a", { className: "button", href }, gettext("Open its board"));
    },
  );
});
