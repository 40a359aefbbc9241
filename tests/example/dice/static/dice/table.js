import { find } from "../js/lib/dom.js";
import { joinRoom } from "../js/net/room.js";

const room = joinRoom(`/ws${location.pathname}`, ({ type, pips }) => {
  if (type === "roll") find("#rolls").append(` ${pips}`);
});
find("#throw").addEventListener("click", () => room.send({ type: "throw" }));
