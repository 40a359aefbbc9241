import { find, findAll, setText } from "./dom.js";

/**
 * Tells a pupil what their last move meant for their homework. Nobody else's page has the note.
 * @param {string | undefined} text
 */
export function showHomeworkNote(text) {
  for (const note of findAll("#homework-note")) {
    setText(find("span", note), text ?? "");
    note.hidden = !text;
  }
}
