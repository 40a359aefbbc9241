import { find, findAll, html } from "../lib/dom.js";
import { followLobby, goTo } from "./lobby-feed.js";

const awaited = findAll("[data-awaits]")[0]?.dataset.awaits;

followLobby({
  message: ({ notices, own_invitations }) => {
    if (notices) {
      const links = notices.map(({ url, text }) => html("a", { href: url }, text));
      find("#notices").replaceChildren(...links);
    }
    // The invitation's address now leads to the game, or says what became of it.
    if (awaited && own_invitations && !own_invitations.includes(awaited)) goTo(awaited);
  },
});
