"""Puzzles drawn as diagrams. Capitals are the target."""

from kropki.puzzles.puzzle import Puzzle


def puzzle_from(heading, diagram):
    rows = ("".join(row.split()) for row in diagram.strip().splitlines())
    return Puzzle.from_text(f"{heading} {'/'.join(rows)}")


LADDER = puzzle_from(
    "ladder 5 0",
    """
    . . . x . x . . .
    o . x . . . x . .
    o x . x . x . . .
    o x . . x . x . x
    o x . . . . O x .
    o x . . . . . o .
    x o o o . o . o .
""",
)
NET = puzzle_from(
    "net 3 0",
    """
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . x . . . .
    . o x O . . .
    . . o x x . .
    . . o . . . .
""",
)
TWO_WAYS = puzzle_from(
    "capture 1 0",
    """
    . . . . . .
    . . x x . .
    . x O O x .
    . . x . x .
    . . . . . .
    . . . . . .
""",
)
POOL = puzzle_from(
    "pool 1 0",
    """
    . . . . . .
    . . x . . .
    . x O x . .
    . o . o . .
    . . o . . .
    . . . . . .
""",
)
EDGE = puzzle_from(
    "edge 2 0",
    """
    . . . o x o
    . . . . x o
    . . . o x x
    . . . X o o
    . . x . x o
    . . . . . x
    . . . . . .
""",
)
SAVE = puzzle_from(
    "save 1 2",
    """
    . . . . . . . .
    . o . o x x . x
    o x . o o x . x
    x o o . X o x x
    . x o X X o x o
    . . x . o o o o
    . . x o o o o x
    . . x x x x x o
""",
)
CLOSE = puzzle_from(
    "close 1 2",
    """
    . . . . . . .
    . . x . x . .
    . x o . o x .
    . . x . x . .
    . . . x . . .
    . . . . . . .
""",
)
SAFE_STOP = puzzle_from(
    "stop 1 0",
    """
    . . . . . . .
    . . . . . . .
    . . x x . . .
    . x . . x . .
    . x x x x . .
    . . x o o . .
""",
)
UNSAFE_STOP = puzzle_from(
    "stop 1 0",
    """
    . . . . . .
    . . . . . .
    . . x . . .
    . x . x . .
    . x x x . .
    . . x o o .
""",
)
