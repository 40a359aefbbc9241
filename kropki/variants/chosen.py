"""Realms that the mover chooses (T1 to T5), as on territory rules."""

from collections.abc import Iterator, Sequence

from kropki import errors
from kropki.board import Board, Realm
from kropki.colours import Colour
from kropki.grid import Point, PointSet
from kropki.pools import pool_holding
from kropki.rings import Ring, are_neighbours, crossing, entry_into, inside, minimal_ring, steps
from kropki.variants.automatic import trap


def realms_closed(
    board: Board, mover: Colour, dot: Point, rings: Sequence[Ring], enclose: Sequence[Point]
) -> tuple[Realm, ...]:
    """Returns the realms that close now that `dot` is on the board, or raises `IllegalMove`.

    They are `rings`, and then the minimal ring round each dot of `enclose`.
    """
    prey = board.live(mover.opponent)
    closed: list[Realm] = []
    for ring in rings:
        check_ring(board, mover, ring)
        closed.append(Realm(mover, ring))
        board = board.with_realm(closed[-1])
    for target in enclose:
        if target not in board.grid or not board.grid.bit(target) & prey:
            raise errors.DotNotSurrounded(target)
        # An earlier ring of this move may have taken the dot already.
        if not board.grid.bit(target) & board.dead:
            closed.append(Realm(mover, _ring_around(board, mover, target)))
            board = board.with_realm(closed[-1])
    if not board.free:
        closed.extend(trap(board, mover, dot))
    return tuple(closed)


def _ring_around(board: Board, mover: Colour, target: Point) -> Ring:
    pool = pool_holding(board.grid, board.live(mover), board.grid.bit(target))
    if not pool:
        raise errors.DotNotSurrounded(target)
    return minimal_ring(board.grid, pool)


def check_ring(board: Board, mover: Colour, ring: Ring) -> None:
    """Raises `IllegalMove` unless the mover may close this ring (C2, T3)."""
    _check_chain(board, mover, ring)
    border = board.grid.set_of(ring)
    for older in board.outermost:
        if older.border & border and (entry := entry_into(older.realm.ring, ring)):
            raise errors.RingCutsRealm(entry)
    enclosed = inside(board.grid, ring)
    if not enclosed & board.live(mover.opponent):
        raise errors.RingCapturesNothing
    swallowed = [older.border for older in board.outermost if older.inside & enclosed]
    for group in _touching_groups(swallowed):
        if (group & border).bit_count() > 1:
            raise errors.RingSharesBorder(board.grid.first(group & border))


def _check_chain(board: Board, mover: Colour, ring: Ring) -> None:
    unused = own = board.live(mover)
    for dot in ring:
        if dot not in board.grid or not (bit := board.grid.bit(dot)) & own:
            raise errors.RingNeedsOwnDots(dot)
        if not bit & unused:
            raise errors.RingRepeatsDot(dot)
        unused ^= bit
    if len(ring) < 4:
        raise errors.RingCapturesNothing
    for dot, following in steps(ring):
        if not are_neighbours(dot, following):
            raise errors.RingHasGap(following)
    if crossed := crossing(ring):
        raise errors.RingCrossesItself(crossed)


def _touching_groups(borders: list[PointSet]) -> Iterator[PointSet]:
    """Yields the union of each group of borders that share dots. It empties `borders`."""
    while borders:
        group = borders.pop()
        while touching := [border for border in borders if border & group]:
            for border in touching:
                group |= border
                borders.remove(border)
        yield group
