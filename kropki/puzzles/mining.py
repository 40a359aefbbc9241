"""Mining games for puzzles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from kropki.position import Position
from kropki.puzzles.cropping import Window
from kropki.puzzles.proving import prove
from kropki.puzzles.puzzle import BadPuzzle, Puzzle
from kropki.puzzles.scouts import decisions, fights
from kropki.tree import Tree

_SCOUTS = (decisions.stops, decisions.closings, fights.captures, fights.connections)
_MIN_DOTS_A_SIDE = 6
_MAX_OVERLAP = 0.25
"""Two windows of one game that share more than this may show the same fight."""


def mine(games: Iterable[Sequence[Position]], known: Iterable[str] = ()) -> Iterator[Puzzle]:
    """Yields proved puzzles from games, each given as its positions, at most one for each fight.

    `known` has the ids of puzzles not to yield again.
    """
    seen = set(known)
    for game in games:
        windows = _candidates(game)
        # A fight that gave a known puzzle must not give its twin when the game is mined again.
        used = [window for puzzle, window in windows.items() if puzzle.id in seen]
        # Of the puzzles in one fight, the deepest is the rarest.
        for puzzle in sorted(windows, key=lambda each: (each.depth, each.difficulty), reverse=True):
            is_twin = any(windows[puzzle].overlap(other) >= _MAX_OVERLAP for other in used)
            if not is_twin and puzzle.id not in seen and _is_proved(puzzle):
                used.append(windows[puzzle])
                seen.add(puzzle.id)
                yield puzzle


def positions_of(tree: Tree) -> list[Position]:
    """The positions of a stored game's or a record's main line, as `mine` takes them."""
    changes = filter(None, (tree.steps[index].change for index in tree.main_line()))
    return list(accumulate(changes, Position.after, initial=tree.opening))


def _candidates(game: Sequence[Position]) -> dict[Puzzle, Window]:
    """What the scouts find beside each new dot, once each, for either side to move."""
    found: dict[Puzzle, Window] = {}
    for before, after in pairwise(position.board for position in game):
        placed = before.free & (after.dots.blue | after.dots.red)
        if placed.bit_count() == 1:
            for scout in _SCOUTS:
                found.update(scout(after, after.grid.around(placed)))
    return {puzzle: window for puzzle, window in found.items() if _looks_like_a_game(puzzle)}


def _looks_like_a_game(puzzle: Puzzle) -> bool:
    return all(dots.bit_count() >= _MIN_DOTS_A_SIDE for dots in puzzle.position.board.dots)


def _is_proved(puzzle: Puzzle) -> bool:
    try:
        prove(puzzle)
    except BadPuzzle:
        return False
    return True
