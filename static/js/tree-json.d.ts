// A tree as kropki/tree_json.py writes it.

type StepJson = (TurnDetails | { kind?: undefined }) & {
  parent: number;
  score: ByColour<number>;
  to_move: Colour;
  comment?: string;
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
}
