// A tree as kropki/tree_json.py writes it.

/** Dots put on the board or taken off it, outside the order of play. */
interface SetUpDetails extends ByColour<string> {
  kind: "set-up";
  empty: string;
  /** All the realms on the board after the set-up. */
  realms: Realm[];
}

type Shape = "triangle" | "square" | "circle" | "cross";

/** A shape or a label that a step puts on a point. */
type StepMark = { point: Point } & ({ shape: Shape } | { label: string });

type StepJson = (TurnDetails | SetUpDetails | { kind?: undefined }) & {
  parent: number;
  score: ByColour<number>;
  to_move: Colour;
  comment?: string;
  marks?: StepMark[];
  left?: number;
  spent?: number;
  pools?: Realm[];
};

interface TreeJson {
  variant: Variant;
  width: number;
  height: number;
  set_up: ByColour<string>;
  facts: Record<string, string>;
  steps: StepJson[];
}

/** The server's hints and count for a position, and the judged step if a turn was sent. */
interface Ruling {
  step?: StepJson;
  hints: Hints | null;
  count: Count;
  /** Blue's lead if the game ended here. */
  lead: number;
}
