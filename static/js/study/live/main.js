// A chapter of a study, which stores each edit and shows everyone's.

import { copyOnClick } from "../../lib/clipboard.js";
import { find, findAll, isChecked, onClick, pageData, showOrHideText } from "../../lib/dom.js";
import { goTo } from "../../lib/go-to.js";
import { refusalMessage } from "../../lib/http.js";
import { joinRoom } from "../../net/room.js";
import { downloadRecord } from "../download.js";
import { Exercise } from "../exercise.js";
import { read, write } from "../json-storage.js";
import { buildParts } from "../parts.js";
import { stepsOf } from "../tree.js";
import { ChapterList } from "./chapter-list.js";
import { reportAttempts } from "./exercise-reports.js";
import { bindExerciseTools } from "./exercise-tools.js";
import { FollowedGame } from "./followed-game.js";
import { LostWorkPanel } from "./lost-work-panel.js";
import { openChapter } from "./opening.js";
import { People } from "./people.js";
import { Presentation } from "./presentation.js";
import { bindSaveStatus } from "./status.js";
import { ChapterSync } from "./sync.js";

/** @type {ChapterData} */
const chapter = pageData("chapter-data");
const { state, data } = openChapter(pageData("board-data"), chapter);
let { overview } = chapter;
/** @type {StudyPresence} */
let presence = { type: "presence", nicks: [], count: 1, pages: 1, has_presenter: false };
let isGone = false;

state.isOffline = () => !navigator.onLine || !find("#connection").hidden;
const exercise = new Exercise(state);
const chapters = new ChapterList(chapter);
const sync = new ChapterSync(state, chapter);
chapters.show(overview);
state.changed.listen(() => {
  state.hidesComputer = exercise.isUnsolved || Boolean(chapters.shown?.is_live);
});
applyRights();
const presentation = new Presentation(state, chapter, sync, chapters);
const people = new People((nick) => presentation.handOver(nick));
const board = buildParts(state, data, () => presentation.isLed || exercise.isUnsolved);
board.overlays.push(exercise, new FollowedGame(state, presentation));
new LostWorkPanel(state, chapter, sync, chapters);
bindExerciseTools(state, sync, chapters);
for (const { dataset } of findAll("#homework-note"))
  reportAttempts(state, exercise, dataset.address ?? "");
bindSaveStatus(sync.queue, state);
sync.refused.listen((reason) => state.show(state.node, reason));
onClick("#try-exercise", () => applyRights());
onClick("#download", () => {
  const tree = { ...state.tree, steps: stepsOf(state.root.descendants()) };
  const title = chapters.shown?.title ?? overview.title;
  downloadRecord(tree, title).catch((error) => state.show(state.node, refusalMessage(error)));
});
copyOnClick(find("#copy-study-link"), find("#study-link"));
keepChatDraft();
show(overview);
joinRoom(`/ws/studies/${chapter.study}/?after=${chapter.seq}`, receive);

/** @param {StudyMessage | Refused} message */
function receive(message) {
  if (message.type === "edit") {
    sync.receive(message);
    presentation.receive(message);
  } else if (message.type === "presence") {
    presence = message;
    people.show(overview, presence);
    presentation.showPresence(presence);
  } else if (message.type === "study") {
    // It comes on each new socket, so the connection may just have come back.
    sync.queue.retry();
    state.retryRulings();
    // Its author goes on, and the edits wait until they have logged in again.
    const isLoggedOut = chapter.overview.user !== null && message.user !== chapter.overview.user;
    find("#logged-out").hidden = !isLoggedOut;
    const { is_editor, is_presenter } = overview;
    show(isLoggedOut ? { ...message, is_editor, is_presenter } : message);
  } else if (message.type === "outdated") location.reload();
  else if (message.type === "refused" && message.id === null && message.reason === "not-found") {
    isGone = true;
    const rights = { is_editor: false, is_presenter: false, may_present: false, has_chat: false };
    show({ ...overview, ...rights, chapters: [] });
  }
}

/** @param {StudyOverview} latest */
function show(latest) {
  const wasLive = chapters.shown?.is_live;
  overview = latest;
  chapters.show(overview);
  people.show(overview, presence);
  if (!isGone && !chapters.shown) sync.onChapterDeleted();
  find("#study-gone").hidden = !isGone;
  find("#chapter-gone").hidden = isGone || Boolean(chapters.shown);
  for (const chat of findAll("#chat"))
    chat.hidden = !overview.has_chat || !find("#logged-out").hidden;
  if (chapters.shown?.result) showOrHideText(find("#result"), chapters.shown.result);
  find("#no-chat").hidden = overview.has_chat || isGone;
  find("#game-over").hidden &&= !(wasLive && chapters.shown?.is_live === false);
  for (const part of findAll("[data-for-editors]")) part.hidden = !overview.is_editor;
  const { next } = chapters;
  const action = () => next && goTo(chapters.urlOf(next.id));
  exercise.onward = next ? [{ label: gettext("Next chapter"), action }] : [];
  applyRights(presentation.isLed);
  presentation.showOverview(overview);
}

/** An editor sees an exercise whole, unless they are trying it as a reader would. */
function applyRights(keepsPlace = false) {
  const start = chapters.shown?.exercise ?? null;
  const isTrying = start !== null && overview.is_editor && isChecked("#try-exercise");
  const [wasEditing, { is_editor, is_presenter }] = [state.mayEdit, overview];
  state.mayEdit = (is_editor || is_presenter) && !isTrying && Boolean(chapters.shown);
  state.onlyAdds = !is_editor;
  const { classList } = find(".table");
  classList.toggle("read-only", !state.mayEdit);
  classList.toggle("only-adds", state.onlyAdds);
  classList.toggle("solving", start !== null && (!is_editor || isTrying));
  exercise.begin(is_editor && !isTrying ? null : start, keepsPlace);
  if (wasEditing && !state.mayEdit) state.setTool("move");
  state.changed.emit();
}

/** A follower may be taken to another chapter in the middle of a line. */
function keepChatDraft() {
  const name = `study-chat:${chapter.study}:${chapter.user}`;
  for (const field of /** @type {HTMLInputElement[]} */ (findAll("#chat input"))) {
    field.value ||= read(sessionStorage, name) ?? "";
    addEventListener("pagehide", () => write(sessionStorage, name, field.value));
  }
}
