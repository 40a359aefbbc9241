import { find, findAll } from "../lib/dom.js";
import { joinRoom } from "../net/room.js";

joinRoom(`/ws${location.pathname}`);
// The chat has its own button for them.
for (const link of findAll("#earlier-page")) link.hidden = true;
const log = find("#chat .lines");
log.scrollTop = log.scrollHeight;

for (const field of findAll("#chat textarea")) {
  field.addEventListener("keydown", (event) => {
    // A touch screen's keyboard has no Shift to ask for a new line with.
    const hasKeyboard = matchMedia("(hover: hover)").matches;
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasKeyboard) return;
    event.preventDefault();
    find("#chat form button").click();
  });
}
