import assert from "node:assert/strict";

/**
 * Replaces the global WebSocket with one whose server is the test.
 * @returns the sockets that are opened from now on, oldest first
 */
export function fakeSockets() {
  const sockets = [];
  globalThis.WebSocket = class extends FakeSocket {
    constructor(url) {
      super(url);
      sockets.push(this);
    }
  };
  return sockets;
}

class FakeSocket {
  static CONNECTING = 0;
  static OPEN = 1;
  static CLOSED = 3;

  readyState = FakeSocket.CONNECTING;
  /** Every message that the page has sent, parsed. */
  sent = [];

  constructor(url) {
    this.url = url;
  }

  send(text) {
    assert.equal(this.readyState, FakeSocket.OPEN);
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.readyState = FakeSocket.CLOSED;
  }

  // What the server does:

  accept() {
    this.readyState = FakeSocket.OPEN;
    this.onopen?.();
  }

  /** Hands a message to the page. */
  deliver(message) {
    this.onmessage?.({ data: JSON.stringify(message) });
  }

  /** Takes what the page has sent since the last call, without its pings and echoes. */
  read() {
    return this.sent.splice(0).filter(({ type }) => type !== "ping" && type !== "echo");
  }

  drop(code = 1006) {
    this.close();
    this.onclose?.({ code });
  }
}
