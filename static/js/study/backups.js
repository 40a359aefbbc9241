import { html } from "../lib/dom.js";
import { formatMoment, formatText } from "../lib/format.js";
import { read } from "./json-storage.js";

/** @import { UnsavedWork } from "./storage.js" */

/**
 * A tab's unsaved work, which outlasts the tab. Phones close tabs with no warning.
 * @typedef {UnsavedWork & {key: string, board: string, user: string, at?: number}} Backup
 */

export const BACKUP_PREFIX = "unsaved-study";

/**
 * Returns a user's backups and those made while nobody was a member, newest first.
 * @param {string} user
 * @returns {Backup[]}
 */
export function backupsOf(user) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(BACKUP_PREFIX))
    .map((key) => ({ ...read(localStorage, key), key }))
    .filter((backup) => ["", user].includes(backup.user))
    .sort((one, other) => (other.at ?? 0) - (one.at ?? 0));
}

/** @param {Backup} backup */
export function removeBackup({ key }) {
  localStorage.removeItem(key);
}

/**
 * Lists backups in a section, each with a control and Discard. An empty section is hidden.
 * @param {HTMLElement} section holds a list
 * @param {() => Backup[]} load
 * @param {(backup: Backup) => HTMLElement} controlFor
 */
export function showBackups(section, load, controlFor) {
  const rows = load().map((backup) => {
    const discard = html("button", { type: "button" }, gettext("Discard"));
    discard.addEventListener("click", () => {
      if (!confirm(gettext("Discard this unsaved work?"))) return;
      removeBackup(backup);
      showBackups(section, load, controlFor);
    });
    const title = html("span", { className: "nick" }, backup.title || gettext("Study board"));
    const about = html("span", { className: "about" }, title, html("small", {}, detailsOf(backup)));
    const buttons = html("div", { className: "buttons small" }, controlFor(backup), discard);
    return html("li", {}, about, buttons);
  });
  section.hidden = !rows.length;
  section.querySelector("ul")?.replaceChildren(...rows);
}

/** @param {Backup} backup */
function detailsOf({ steps, at }) {
  const count = steps.filter(({ kind }) => kind === "move").length;
  const moves = formatText(gettext("Moves: %(count)s"), { count });
  return at ? `${formatMoment(at)} · ${moves}` : moves;
}
