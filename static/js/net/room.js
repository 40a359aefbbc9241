import { ChatBox } from "../chat/chat-box.js";
import { findAll } from "../lib/dom.js";
import { Connection } from "./connection.js";
import { Outbox } from "./outbox.js";

/**
 * Keeps a room's socket open, and wires the page's `#chat` and `#connection` if it has them.
 * After a reconnection it asks only for the numbered messages that it has missed.
 * @template {{type: string}} Message
 * @param {string} path
 * @param {(message: Message) => void} [onMessage]
 * @param {{reportsVisibility?: boolean, serverTime?: import("./server-time.js").ServerTime}} [options]
 *   for a room that spares hidden pages, and for a page that counts down
 * @returns {Outbox} sends a request, again and again until it is answered
 */
export function joinRoom(path, onMessage, { reportsVisibility = false, serverTime } = {}) {
  const url = new URL(path, location.origin);
  /** @param {object} request */
  const transmit = (request) => connection.request(request);
  const outbox = new Outbox(`room:${url.pathname}`, transmit);
  const chat = findAll("#chat").map((root) => new ChatBox(root, transmit))[0];
  // Not through the outbox, which would tell the next page's socket that this page was hidden.
  const reportVisibility = () =>
    connection.send({ type: "visibility", id: "visibility", is_hidden: document.hidden });
  if (reportsVisibility) document.addEventListener("visibilitychange", reportVisibility);
  const connection = new Connection(() => url.pathname + url.search, {
    onOpen: () => {
      if (reportsVisibility && document.hidden) reportVisibility();
      outbox.resendAll();
      chat?.onOpen();
    },
    onMessage: (/** @type {Message & {id: string | null, seq?: number}} */ message) => {
      if (message.type === "ack" || message.type === "refused") outbox.acknowledge(message.id);
      else if (message.seq) url.searchParams.set("after", `${message.seq}`);
      chat?.receive(message);
      onMessage?.(message);
    },
    onServerTime: (now, roundTripMs) => serverTime?.adjust(now, roundTripMs),
    onOfflineChange: (isOffline) => {
      for (const notice of findAll("#connection")) notice.hidden = !isOffline;
    },
  });
  return outbox;
}
