// The computer's answers, as studies/advice.py and studies/reviews/ write them.

/** A side's prospects with best play, komi included. */
interface Estimate {
  /** The expected final margin, in dots. */
  lead: number;
  win_chance: number;
}

/** A move with the mover's prospects, and the moves that are expected to follow it. */
type Candidate = TurnDetails & Estimate & { kind: "move"; line: TurnDetails[] };

interface Advice {
  /** The best first. */
  moves: Candidate[];
  /** Whether STOP is better than any of them. */
  stops: boolean;
  blue: Estimate;
  /** For each point in reading order, from 1 if it ends as Blue's to −1 if as Red's. */
  ownership: number[];
  /** Whether there is no deeper answer to ask for. */
  is_final: boolean;
}

interface Mistake {
  /** The turn's number. */
  move: number;
  colour: Colour;
  /** In dots. */
  loss: number;
  /** A point or "stop". Null after a STOP on the opponent's turn, where it was better to wait. */
  better: string | null;
  /** The player's, after the better turn and after the one that was played. */
  win_chances: [number, number];
  /** The better turn, and those expected to follow it. */
  line: TurnDetails[];
}

interface ReviewProgress {
  done: number;
  total: number;
  /** Whether the work waits for a computer that has failed. */
  is_delayed?: boolean;
}

interface ReviewFindings extends ReviewProgress {
  mistakes: Mistake[];
  /** Blue's, each after so many steps of the game. */
  estimates: { step: number; lead: number; win_chance: number }[];
}

/** How a turn that was tried at a mistake compares. The estimates are its player's. */
interface Grade {
  verdict: "best" | "good" | "better" | "no-better" | "played";
  tried: Estimate;
  played: Estimate;
  best: Estimate;
}
