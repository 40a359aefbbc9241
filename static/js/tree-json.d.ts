// A tree as kropki/tree_json.py writes it.

/** Dots put on the board or taken off it, outside the order of play. */
interface SetUpDetails extends ByColour<string> {
  kind: "set-up";
  empty: string;
  /** Every realm that stands afterwards. */
  realms: Realm[];
}

type Shape = "triangle" | "square" | "circle" | "cross";

/** A shape or a label that a step puts on a point, for its comment to speak of. */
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

/** What the rules say of a position, and the step that led there if one was asked for. */
interface Ruling {
  step?: StepJson;
  hints: Hints | null;
  count: Count;
  /** Blue's, if the game ended here. */
  lead: number;
}
