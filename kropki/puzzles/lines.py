"""Lines of play to show, drawn from a search. Each dot is a set of one point."""

from collections.abc import Iterator
from itertools import islice

from kropki.grid import PointSet, lowest_bit
from kropki.puzzles.fight import Fight
from kropki.puzzles.search import Search, Side


def most_stubborn(search: Search, fight: Fight, most: int) -> PointSet:
    """The move that holds the timed side off for longest, looking up to `most` moves ahead."""
    side = search.timed.opponent
    moves = (search.winning_move(fight, side, left) for left in range(most, -1, -1))
    return next(filter(None, moves))


def winning_line(search: Search, fight: Fight, needed: int) -> Iterator[PointSet]:
    """Yields the dots of the timed side's quickest win, against the most stubborn replies."""
    side = search.timed
    for left in range(needed, 0, -1):
        yield (dot := search.winning_move(fight, side, left))
        fight = side.play(fight, dot)
        if left > 1:
            yield (dot := most_stubborn(search, fight, left - 2))
            fight = side.opponent.play(fight, dot)


def failing_line(search: Search, fight: Fight, left: int) -> Iterator[PointSet]:
    """Yields a refutation, and then natural tries and their answers, until all hope is gone."""
    side = search.timed
    while True:
        # Even after the last move, Red shows a reply that works if there is one.
        yield (dot := most_stubborn(search, fight, max(left, 1)))
        fight = side.opponent.play(fight, dot)
        if side.opponent.has_won(fight) or not (dot := _natural_try(fight, side, left)):
            return
        yield dot
        fight, left = side.play(fight, dot), left - 1
        if side.opponent.has_won(fight):
            return


def _natural_try(fight: Fight, side: Side, left: int) -> PointSet:
    """The next point of the target's shortest path, unless `side` has plainly lost."""
    paths = list(islice(fight.paths(), left + 1))
    if not left or (side is Side.ATTACKER and len(paths) > left):
        return 0
    return lowest_bit(paths[0] & fight.grid.beside(fight.body()))
