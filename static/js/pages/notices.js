import { find, findAll, html } from "../lib/dom.js";
import { followLobby, goTo } from "./lobby-feed.js";

const awaits = findAll("[data-awaits]")[0]?.dataset.awaits;

followLobby({
  message: ({ notices, awaited }) => {
    if (notices) {
      const links = notices.map(({ url, text }) => html("a", { href: url }, text));
      find("#notices").replaceChildren(...links);
    }
    // The invitation's address now leads to the game, or says what became of it.
    if (awaits && awaited && !awaited.includes(awaits)) goTo(awaits);
  },
});
