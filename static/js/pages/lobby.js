import { ChatBox } from "../chat/chat-box.js";
import { find, pageData } from "../lib/dom.js";
import { goToUnlessSubmitting } from "../lib/go-to.js";
import { subscribeToLobby } from "./lobby-socket.js";
import { updateSections } from "./sections.js";

/** @type {Set<string>} */
const knownGames = new Set(pageData("own-games"));

const chat = new ChatBox(find("#chat"), (command) => connection.request(command));
const connection = subscribeToLobby({
  onOpen: () => chat.onOpen(),
  onMessage: (update) => {
    chat.receive(update);
    updateSections(update);
    // place.js goes to that one, if the player is here.
    if (update.paired) knownGames.add(update.paired);
    const started = update.own_games?.find((url) => !knownGames.has(url));
    if (started) goToUnlessSubmitting(started);
  },
});
