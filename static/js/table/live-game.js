import { setUpLayer, turnLayer } from "../board/layers.js";
import { showToast } from "../lib/toast.js";
import { Connection } from "../net/connection.js";
import { Outbox } from "../net/outbox.js";
import { ServerTime } from "../net/server-time.js";

/** @typedef {Table | ({type: "event"} & GameEvent) | TableHints | LiveCount | Answer | Presence | ChatUpdate} TableMessage */

/**
 * @typedef {object} Listener
 * @property {() => void} onChange
 * @property {(event: GameEvent, before: Summary) => void} onEvent only for events after page load
 * @property {() => void} onOpen
 * @property {(message: TableMessage) => void} onMessage
 */

/** Holds a live game's state from the server's events, and sends the player's commands. */
export class LiveGame {
  /** @type {GameEvent[]} */
  events = [];
  /** @type {(MoveEvent | StopEvent)[]} the moves and STOPs that have not been taken back */
  turns = [];
  /** When each side's vacation ends. */
  pausedUntil = { blue: 0, red: 0 };
  /** @type {Colour[]} */
  stopped = [];
  /** @type {(Unsent<Move> & {colour: Colour}) | null} sent, and not yet among the events */
  pendingMove = null;
  /** @type {MoveChoice[]} dots placed after the opponent's STOP, which wait for `pendingMove` */
  queuedMoves = [];
  /** @type {MoveChoice | null} */
  lastChoice = null;
  /** @type {Hints | null} */
  hints = null;
  /** @type {PreviewAnswer | null} */
  preview = null;
  /** @type {Presence | null} */
  presence = null;
  /** The seq of the offer that the player has accepted, declined or withdrawn. */
  answeredOffer = 0;
  /** How long a paired opponent may stay away, before both have moved. */
  timeToComeMs = Infinity;
  confirmsEveryMove = false;
  refusal = "";
  /** @type {number | null} the server's time when the connection was lost */
  offlineSince = null;
  /** @type {number | null} how many turns are shown, while the player looks back */
  viewedTurn = null;

  #listener;
  #outbox;
  /** @type {Connection<TableMessage>} */
  connection;

  /**
   * @param {Table} table
   * @param {GameEvent[]} events
   * @param {Listener} listener
   */
  constructor(table, events, listener) {
    this.table = table;
    this.variant = table.variant;
    this.isCorrespondence = Boolean(table.time_control?.days);
    this.time = new ServerTime(table.now);
    this.layers = [setUpLayer(table.set_up, table.set_up_realms)];
    this.#listener = listener;
    this.onChange = listener.onChange;
    this.#outbox = new Outbox(`${table.id}:${table.you}`, (sent) => this.connection.request(sent));
    for (const event of events) this.#apply(event);
    for (const command of this.#outbox.commands) this.#showAsPending(command);
    this.connection = this.#connect();
  }

  /** @returns {Summary} */
  get summary() {
    return this.events.at(-1) ?? this.table.start;
  }

  get isOffline() {
    return this.offlineSince !== null;
  }

  get end() {
    const last = this.events.at(-1);
    return last?.kind === "end" ? last : null;
  }

  /** The turn and the score in the position that is shown. */
  get viewed() {
    if (this.viewedTurn === null) return this.summary;
    return this.turns[this.viewedTurn - 1] ?? this.table.start;
  }

  get isMyMove() {
    const isMyTurn = this.table.you !== null && this.summary.turn === this.table.you;
    return isMyTurn && (!this.pendingMove || this.stopped.length > 0);
  }

  /** After STOP only the player's own dots come, and those must not cancel a preview of the next. */
  get positionKey() {
    return this.stopped.length ? "stopped" : this.summary.position;
  }

  get colourToPlay() {
    return this.isMyMove && this.viewedTurn === null ? this.table.you : null;
  }

  /** The commands that the server has not answered yet. */
  get pendingCommands() {
    return this.#outbox.commands.filter(({ type }) => type !== "preview");
  }

  /**
   * Tells whether the game is online, and sets `refusal` if not. Only a move may be queued offline:
   * anything else could arrive when it is no longer meant.
   */
  checkConnection() {
    this.refusal = this.isOffline ? gettext("That cannot be done without a connection.") : "";
    return !this.isOffline;
  }

  /** @param {MoveChoice} choice */
  play(choice) {
    const waiting = [this.pendingMove, ...this.queuedMoves];
    if (waiting.some((each) => each?.move === choice.move)) return;
    this.lastChoice = choice;
    this.refusal = "";
    this.queuedMoves.push(choice);
    this.#sendNextMove();
  }

  onPickWithoutMove() {
    if (this.end || this.pendingMove) return;
    const isLookingBack = this.viewedTurn !== null;
    showToast(
      isLookingBack ? gettext("You are viewing an earlier move") : gettext("It is not your turn."),
    );
  }

  /** @param {Command} command */
  send(command) {
    if (command.type === "move" || command.type === "preview" || this.checkConnection()) {
      this.#showAsPending(command);
      this.#outbox.send(command);
    }
    this.onChange();
  }

  /** One at a time, as each move names the position that the one before has made. */
  #sendNextMove() {
    const choice = this.pendingMove ? undefined : this.queuedMoves.shift();
    if (choice) this.send({ type: "move", position: this.summary.position, ...choice });
  }

  /** @param {Command} command */
  #showAsPending(command) {
    const colour = this.table.you;
    if (colour && command.type === "move" && command.position === this.summary.position) {
      this.pendingMove = { ...command, colour };
    }
    if ("offer" in command) this.answeredOffer = command.offer;
  }

  #connect() {
    const path = () => `/ws/games/${this.table.id}/?after=${this.summary.seq}`;
    return new Connection(path, {
      onOpen: () => {
        this.#outbox.resendAll();
        this.#listener.onOpen();
      },
      onServerTime: (now, roundTripMs) => this.time.adjust(now, roundTripMs),
      onOfflineChange: (isOffline) => {
        if (isOffline === this.isOffline) return;
        this.offlineSince = isOffline ? this.time.now() : null;
        this.refusal = "";
        this.onChange();
      },
      onMessage: (/** @type {TableMessage} */ message) => {
        this.#receive(message);
        this.#listener.onMessage(message);
        this.#sendNextMove();
        this.onChange();
      },
    });
  }

  /** @param {TableMessage} message */
  #receive(message) {
    switch (message.type) {
      case "event":
        if (message.seq === this.summary.seq + 1) {
          const before = this.summary;
          this.#apply(message);
          this.#listener.onEvent(message, before);
        }
        break;
      case "table":
        if (this.#isOutdatedBy(message)) location.reload();
        break;
      case "hints":
        if (message.position === this.summary.position) this.hints = message;
        break;
      case "presence":
        this.presence = message;
        break;
      case "ack":
      case "refused":
      case "preview":
        this.#handleAnswer(message);
    }
  }

  /**
   * Whether the player has logged out, the server went back to a backup, or it has lost or regained
   * its computer.
   * @param {Table} table
   */
  #isOutdatedBy({ you, seq, computer_missing }) {
    const { table, summary } = this;
    return you !== table.you || seq < summary.seq || computer_missing !== table.computer_missing;
  }

  /** @param {Answer} answer */
  #handleAnswer(answer) {
    const command = answer.id && this.#outbox.acknowledge(answer.id);
    if (!command) return;
    if (answer.type === "preview") this.preview = answer;
    if (answer.type !== "refused") return;
    this.refusal = answer.message;
    if (command.type === "move") this.pendingMove = null;
    if ("offer" in command) this.answeredOffer = 0;
  }

  /** @param {GameEvent} event */
  #apply(event) {
    if (event.position !== this.summary.position || event.kind === "end") {
      this.pendingMove = this.hints = null;
    }
    this.events.push(event);
    if (event.kind === "move" || event.kind === "stop") {
      this.layers.push(turnLayer(event));
      this.turns.push(event);
    }
    if (event.kind === "takeback") {
      this.layers.length -= event.undone;
      this.turns.length -= event.undone;
      this.viewedTurn = null;
    }
    if (event.kind === "stop") this.stopped.push(event.colour);
    if (event.kind === "vacation") this.pausedUntil[event.colour] = event.until ?? 0;
    if (event.kind === "end") {
      this.#outbox.clear();
      this.queuedMoves = [];
    }
  }
}
