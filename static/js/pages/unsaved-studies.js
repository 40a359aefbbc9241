import { find, html } from "../lib/dom.js";
import { backupsOf, showBackups } from "../study/backups.js";

const section = find("#unsaved-work");

addEventListener("pageshow", () => {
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
