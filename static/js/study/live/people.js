import { find, html, setContent, setText } from "../../lib/dom.js";
import { formatText } from "../../lib/format.js";
import { playerLink } from "../../lib/urls.js";

/** Who has the study open. An editor can hand the board to any of them. */
export class People {
  #list = find("#people ul");

  /** @param {(nick: string) => void} handOver */
  constructor(handOver) {
    this.#list.addEventListener("click", ({ target, detail }) => {
      // A double click's second may fall on another row, once the first has changed the list.
      if (target instanceof HTMLButtonElement && detail < 2) handOver(target.value);
    });
  }

  /**
   * @param {StudyOverview} overview
   * @param {StudyPresence} presence
   */
  show({ presenter, is_editor }, { nicks, count }) {
    setText(find("#people summary"), formatText(gettext("Here now: %(count)s"), { count }));
    const rows = nicks.map((nick) => {
      const tag = html("small", { className: "tag" }, gettext("presenting"));
      const button = html("button", { value: nick }, gettext("Hand over"));
      button.ariaLabel = formatText(gettext("Hand over to %(nick)s"), { nick });
      const extra = nick === presenter ? [tag] : is_editor ? [button] : [];
      return html("li", {}, playerLink(nick, false), ...extra);
    });
    setContent(this.#list, rows);
  }
}
