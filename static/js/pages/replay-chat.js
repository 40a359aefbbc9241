import { ChatBox } from "../chat/chat-box.js";
import { find } from "../lib/dom.js";
import { Connection } from "../net/connection.js";

const root = find("#chat");
const chat = new ChatBox(root, (command) => connection.request(command));
const connection = new Connection(() => `${root.dataset.socket}`, {
  onOpen: () => chat.onOpen(),
  onMessage: (message) => chat.receive(message),
});
