import { find } from "../lib/dom.js";
import { Sections } from "../lib/sections.js";
import { joinRoom } from "../net/room.js";

const sections = new Sections(find("#class-boards"));

joinRoom(`/ws${location.pathname}`, (/** @type {ClassBoards} */ message) => {
  if (message.type === "boards") sections.update(message.parts);
});
