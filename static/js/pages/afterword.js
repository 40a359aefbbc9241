import { ChatBox } from "../chat/chat-box.js";
import { find } from "../lib/dom.js";
import { Connection } from "../net/connection.js";

const root = find("#chat");
const chat = new ChatBox(root, (command) => connection.ask(command));
const connection = new Connection(() => `${root.dataset.socket}`, {
  opened: () => chat.opened(),
  message: (message) => chat.receive(message),
});
