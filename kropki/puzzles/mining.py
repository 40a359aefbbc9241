"""Mining games for puzzles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from kropki.board import Board
from kropki.grid import PointSet
from kropki.position import Position
from kropki.puzzles.cropping import Window
from kropki.puzzles.proving import prove
from kropki.puzzles.puzzle import BadPuzzle, Puzzle
from kropki.puzzles.scouts import decisions, fights
from kropki.puzzles.scouts.base import Candidate
from kropki.tree import Tree

Scout = Callable[[Board, PointSet], Iterator[Candidate]]

SCOUTS: tuple[Scout, ...] = (
    decisions.stops,
    decisions.closings,
    fights.captures,
    fights.connections,
)
_MIN_DOTS_A_SIDE = 6
_MAX_OVERLAP = 0.25
"""Two windows of one game that share more than this may show the same fight."""


def mine(
    games: Iterable[Sequence[Position]],
    known: Iterable[str] = (),
    wanted: Callable[[Puzzle], bool] = lambda puzzle: True,
    scouts: Sequence[Scout] = SCOUTS,
) -> Iterator[Puzzle]:
    """Yields proved puzzles from games, each given as its positions, at most one for each fight.

    `known` has the ids of puzzles not to yield again. `wanted` is asked before the costly proof.
    """
    seen = set(known)
    for game in games:
        candidates = sorted(_candidates(game, scouts), key=_preference, reverse=True)
        # A fight that gave a known puzzle must not give its twin when the game is mined again.
        used: list[Window] = [window for puzzle, window in candidates if puzzle.id in seen]
        for puzzle, window in candidates:
            is_twin = any(window.overlap(other) >= _MAX_OVERLAP for other in used)
            if not is_twin and puzzle.id not in seen and wanted(puzzle) and _is_proved(puzzle):
                used.append(window)
                seen.add(puzzle.id)
                yield puzzle


def positions_of(tree: Tree) -> list[Position]:
    """The positions of a stored game's or a record's main line, as `mine` takes them."""
    changes = filter(None, (tree.steps[index].change for index in tree.main_line()))
    return list(accumulate(changes, Position.after, initial=tree.opening))


def _candidates(game: Sequence[Position], scouts: Sequence[Scout]) -> list[Candidate]:
    """What the scouts find beside each new dot, once each, for either side to move."""
    found: dict[Puzzle, Candidate] = {}
    for before, after in pairwise(position.board for position in game):
        placed = before.free & (after.dots.blue | after.dots.red)
        if placed.bit_count() == 1:
            for scout in scouts:
                found |= {each.puzzle: each for each in scout(after, after.grid.around(placed))}
    return [each for each in found.values() if _looks_like_a_game(each.puzzle)]


def _preference(candidate: Candidate) -> tuple[int, int]:
    """Of the puzzles in one fight, the deepest is the rarest."""
    return candidate.puzzle.depth, candidate.puzzle.difficulty


def _looks_like_a_game(puzzle: Puzzle) -> bool:
    return all(dots.bit_count() >= _MIN_DOTS_A_SIDE for dots in puzzle.position.board.dots)


def _is_proved(puzzle: Puzzle) -> bool:
    try:
        prove(puzzle)
    except BadPuzzle:
        return False
    return True
