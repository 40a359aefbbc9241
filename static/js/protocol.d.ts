// The messages of docs/programs/protocol.md, as the browser code reads them.

/** A point of the board as two letters, column then row, as in SGF. */
type Point = string;
type Colour = "blue" | "red";
type ByColour<T> = Record<Colour, T>;
type Variant = "territory" | "no-territory" | "old-standard";
type OfferKind = "draw" | "count" | "end" | "takeback";

interface Realm {
  owner: Colour;
  ring: string;
}

interface Count {
  pools: Realm[];
  score: ByColour<number>;
  pool_points: ByColour<number>;
  neutral_points: number;
  totals: ByColour<number>;
  lead: number;
}

interface Clock extends ByColour<number | null> {
  running: Colour | null;
  starts_at: number;
}

interface Summary {
  seq: number;
  position: number;
  moves: number;
  turn: Colour | null;
  score: ByColour<number>;
  clock: Clock;
  deadline: number | null;
  offer: { seq: number; kind: OfferKind; colour: Colour } | null;
}

type TurnDetails =
  | { kind: "move"; colour: Colour; dot: Point; realms: Realm[] }
  | { kind: "stop"; colour: Colour; dots: string; realms: Realm[] };

interface Outcome {
  ending: string;
  winner: Colour | null;
  margin: number;
}

interface EndDetails extends Outcome {
  kind: "end";
  result: string;
  cause?: { reason: string; colour: Colour };
  unplayed?: true;
  ratings?: Partial<ByColour<{ before: number; after: number }>>;
  count?: Count;
}

type GameEvent = Summary & { at: number } & (
    | TurnDetails
    | EndDetails
    | { kind: "offer"; colour: Colour; count?: Count; move?: number }
    | { kind: "takeback"; colour: Colour; undone: number }
    | { kind: "gift"; colour: Colour; time_given: number }
    | { kind: "decline" | "withdrawal"; colour: Colour }
    | { kind: "downtime"; time_given: number }
    | { kind: "vacation"; colour: Colour; until: number | null }
  );

interface Table {
  id: string;
  variant: Variant;
  width: number;
  height: number;
  set_up: ByColour<string>;
  set_up_realms: Realm[];
  players: ByColour<string>;
  time_control: { days?: number } | null;
  event: string | null;
  you: Colour | null;
  computer_missing: boolean;
  start: Summary;
  seq: number;
  now: number;
}

/** A ring that can be closed, and the enemy dots that it would take. */
interface Capture {
  ring: string;
  dots: string;
}

interface Hints {
  closable: Capture[];
  completing: Record<Point, Capture[]>;
}

type Preview = { position: number } & (
  | { kind: "count"; count: Count }
  | {
      kind: "stop";
      colour: Colour;
      dots: string;
      realms: Realm[];
      score: ByColour<number>;
      cost: number;
      end: Outcome | null;
    }
);

interface Presence extends ByColour<boolean> {
  watching: number;
  watchers: string[];
  away_since: ByColour<number | null>;
  nicks: ByColour<string | null>;
  bots: string[];
}

interface ChatLine {
  id: number;
  nick: string;
  bot: boolean;
  colour: Colour | null;
  text: string;
  at: number;
}

interface ChatUpdate {
  type: "chat";
  lines: ChatLine[];
  gone: number[];
}

interface MoveChoice {
  move: string;
  enclose: Point[];
  enclose_all: boolean;
}

interface MoveCommand extends MoveChoice {
  type: "move";
  position: number;
}

type Command =
  | MoveCommand
  | { type: "stop"; position?: number }
  | { type: "resign" | "abort" | "claim" | "give-time" }
  | { type: "chat"; text: string }
  | { type: "offer"; kind: OfferKind; position?: number; replaces?: number }
  | { type: "accept" | "decline"; offer: number }
  | { type: "preview"; kind: "count" | "stop" };

type Answer =
  | { type: "ack"; id: string; seq: number }
  | { type: "refused"; id: string; reason: string; message: string }
  | ({ type: "preview"; id: string } & Preview);

type TableMessage =
  | Answer
  | ChatUpdate
  | ({ type: "event" } & GameEvent)
  | ({ type: "table" } & Table)
  | ({ type: "hints"; position: number } & Hints)
  | ({ type: "presence" } & Presence);
