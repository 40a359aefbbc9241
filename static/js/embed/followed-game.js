import { formatResult } from "../lib/format.js";
import { Connection } from "../net/connection.js";
import { ServerTime } from "../net/server-time.js";
import { showClocks } from "../play/seats.js";
import { TreeNode } from "../study/tree.js";

const TICK_MS = 100;

/** The game in an embed. While it runs, its moves are added to the tree and its clocks are shown. */
export class FollowedGame {
  #seq;
  #clock;
  #onChange;
  #isOffline = false;
  /** @type {Connection<({type: "event"} & GameEvent) | Presence> | undefined} */
  #connection;

  /**
   * @param {EmbeddedGame} game
   * @param {TreeNode} latest
   * @param {(latest: TreeNode) => void} onChange
   */
  constructor(game, latest, onChange) {
    this.latest = latest;
    this.result = game.result;
    this.finalScore = game.final_score;
    this.#seq = game.seq;
    this.#clock = game.clock;
    this.#onChange = onChange;
    if (game.socket) this.#follow(game);
  }

  get status() {
    if (this.result) return this.result;
    return this.#isOffline ? gettext("No connection. Trying again…") : gettext("Game in progress");
  }

  /** @param {EmbeddedGame} game */
  #follow({ socket, now, is_correspondence }) {
    const time = new ServerTime(now);
    const tick = () => {
      if (this.#clock && !this.#isOffline) showClocks(this.#clock, time.now(), !is_correspondence);
    };
    tick();
    setInterval(tick, TICK_MS);
    this.#connection = new Connection(() => `${socket}?after=${this.#seq}`, {
      onServerTime: (serverNow, roundTripMs) => time.adjust(serverNow, roundTripMs),
      onOfflineChange: (isOffline) => {
        if (isOffline === this.#isOffline) return;
        this.#isOffline = isOffline;
        this.#onChange(this.latest);
      },
      onMessage: (message) => {
        if (message.type !== "event" || message.seq !== this.#seq + 1) return;
        this.#apply(message);
        this.#onChange(this.latest);
      },
    });
  }

  /** @param {GameEvent} event */
  #apply(event) {
    [this.#seq, this.#clock] = [event.seq, event.clock];
    if (event.kind === "move" || event.kind === "stop") {
      const step = { ...event, parent: -1, to_move: event.turn ?? event.colour };
      this.latest = new TreeNode(step, this.latest);
    } else if (event.kind === "takeback") {
      this.latest = this.latest.path().at(-1 - event.undone) ?? this.latest;
      this.latest.children = [];
    } else if (event.kind === "end") {
      this.result = formatResult(event);
      this.finalScore = event.count?.totals ?? null;
      this.#connection?.close();
    }
  }
}
