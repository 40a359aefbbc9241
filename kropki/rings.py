"""The geometry of rings. Whether one may be closed is for `kropki.variants.chosen` to say."""

from collections.abc import Iterable, Iterator

from kropki.grid import Grid, Point, PointSet, lowest_bit

Ring = tuple[Point, ...]
"""A ring's dots in order, each once: the step from the last back to the first is implied."""

_CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_DIRECTIONS = {step: direction for direction, step in enumerate(_CLOCKWISE)}


def steps(ring: Ring) -> Iterator[tuple[Point, Point]]:
    """Returns each pair of consecutive dots of a ring, ending with the last and the first."""
    return zip(ring, ring[1:] + ring[:1], strict=True)


def are_neighbours(a: Point, b: Point) -> bool:
    return (b.x - a.x, b.y - a.y) in _DIRECTIONS


def inside(grid: Grid, ring: Ring) -> PointSet:
    """The points strictly inside a ring.

    This counts crossings. A flood would also take the pocket that a horseshoe leaves outside
    when its tips touch.
    """
    crossed = 0
    for a, b in steps(ring):
        if a.y != b.y:
            crossed ^= grid.right_of(a if a.y < b.y else b)
    return crossed & ~grid.set_of(ring)


def minimal_ring(grid: Grid, pool: PointSet) -> Ring:
    """The ring that hugs a pool (C5), clockwise from the dot above the pool's first point."""
    ring: list[int] = []
    seen: set[int] = set()
    for dot in _follow_wall(grid, pool):
        if dot in seen:
            # The walk went round something that hangs on this one dot, which ends up inside.
            while ring[-1] != dot:
                seen.remove(ring.pop())
        else:
            ring.append(dot)
            seen.add(dot)
    return tuple(map(grid.point_at, ring))


def minimal_rings(grid: Grid, pools: Iterable[PointSet]) -> list[Ring]:
    """The minimal rings of separate pools, less those that lie inside another of them."""
    rings = {pool: minimal_ring(grid, pool) for pool in pools}
    swallowed = 0
    for pool, ring in rings.items():
        swallowed |= inside(grid, ring) & ~pool
    return [ring for pool, ring in rings.items() if not pool & swallowed]


def _follow_wall(grid: Grid, pool: PointSet) -> Iterator[int]:
    """Yields the bit index of each wall dot, in one clockwise walk round the inside of a pool."""
    up, right, down, left = -grid.stride, 1, grid.stride, -1
    clockwise = {up: right, right: down, down: left, left: up}
    start = here = lowest_bit(pool).bit_length() - 1
    to_wall = up
    while True:
        yield here + to_wall
        onward = clockwise[to_wall]
        ahead = here + onward
        round_the_corner = ahead + to_wall
        if not pool >> ahead & 1:
            to_wall = onward
        elif pool >> round_the_corner & 1:
            here, to_wall = round_the_corner, -onward
        else:
            here = ahead
        if here == start and to_wall == up:
            return


def crossing(ring: Ring) -> Point | None:
    """Returns a dot at which one of the ring's diagonal steps crosses another, or None."""
    squares: set[tuple[int, int]] = set()
    for a, b in steps(ring):
        if a.x != b.x and a.y != b.y:
            square = (min(a.x, b.x), min(a.y, b.y))
            if square in squares:
                return a
            squares.add(square)
    return None


def entry_into(area: Ring, ring: Ring) -> Point | None:
    """Returns a dot of the ring `area` from which `ring` steps to its inside, or None."""
    if sum(a.x * b.y - b.x * a.y for a, b in steps(area)) < 0:
        area = area[::-1]
    onward = dict(steps(area))
    back = {b: a for a, b in onward.items()}
    for step in steps(ring):
        for dot, other in (step, step[::-1]):
            if dot in onward:
                # On a clockwise ring, the inside lies between the way onward and the way back.
                zero = _direction(dot, onward[dot])
                if (
                    0
                    < (_direction(dot, other) - zero) % 8
                    < (_direction(dot, back[dot]) - zero) % 8
                ):
                    return dot
    return None


def _direction(a: Point, b: Point) -> int:
    return _DIRECTIONS[b.x - a.x, b.y - a.y]
