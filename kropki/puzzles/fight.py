"""A fight over one group, under automatic closing (S1, S2), reduced to three sets of points.

The attacker wins by cutting the group off from the edge, and the defender by joining it to the
edge. Dead points need no owner: they never block a path, and cannot be played.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kropki.board import Board
from kropki.colours import Colour
from kropki.grid import Grid, PointSet, bits
from kropki.pools import pool_holding, pools_holding
from kropki.rings import inside, minimal_ring
from kropki.variants.hints import cut_points


class Fight(NamedTuple):
    grid: Grid
    target: PointSet
    attackers: PointSet
    """The attacker's live dots."""
    defenders: PointSet
    free: PointSet

    @classmethod
    def on(cls, board: Board, target: PointSet, defender: Colour) -> Fight:
        attackers, defenders = board.live(defender.opponent), board.live(defender)
        return cls(board.grid, target, attackers, defenders, board.free)

    def after_attack(self, dot: PointSet) -> Fight:
        grid, target, attackers, defenders, free = self
        alive = ~_killed(grid, attackers | dot, defenders, dot)
        return Fight(
            grid, target, (attackers | dot) & alive, defenders & alive, free & ~dot & alive
        )

    def after_defence(self, dot: PointSet) -> Fight:
        grid, target, attackers, defenders, free = self
        alive = ~_killed(grid, defenders | dot, attackers, dot)
        return Fight(
            grid, target, attackers & alive, (defenders | dot) & alive, free & ~dot & alive
        )

    def body(self) -> PointSet:
        """The target, with the dots and realms that are joined to it by rows and columns."""
        return self.grid.flood(self.target, self.grid.all & ~(self.attackers | self.free))

    def is_connected(self) -> bool:
        return bool(self.body() & self.grid.edge)

    def is_captured(self) -> bool:
        return bool(pool_holding(self.grid, self.attackers, self.target))

    def is_threatened(self) -> bool:
        return bool(self.threats(next(self.paths(), 0)))

    def threats(self, path: PointSet) -> PointSet:
        """The points at which one dot captures the target. They all lie on any `path`."""
        grid, found = self.grid, 0
        passable = grid.all & ~self.attackers
        for dot in bits(path & cut_points(grid, self.attackers)):
            if not grid.flood(self.target, passable & ~dot, grid.edge) & grid.edge:
                found |= dot
        return found

    def counter_captures(self) -> PointSet:
        """The points at which the defender captures something."""
        grid, found = self.grid, 0
        for dot in bits(self.free & cut_points(grid, self.defenders)):
            pools = pools_holding(grid, self.defenders | dot, grid.beside(dot))
            if any(pool & self.attackers for pool in pools):
                found |= dot
        return found

    def paths(self) -> Iterator[PointSet]:
        """Yields the free points of paths from the target to the edge that share no free point.

        Each is the shortest that is left, so there may be fewer than the best choice would give.
        A connected target has one path, which is empty.
        """
        grid, free, body = self.grid, self.free, self.body()
        if body & grid.edge:
            yield 0
            return
        solid = grid.all & ~(self.attackers | free | body)
        while path := _shortest_path(grid, body, solid, free):
            yield path
            free ^= path


def _shortest_path(grid: Grid, body: PointSet, solid: PointSet, free: PointSet) -> PointSet:
    """Returns the fewest free points that join `body` to the edge, or the empty set."""
    beside, flood = grid.beside, grid.flood
    layers, frontier = [], body
    while not frontier & grid.edge:
        steps = beside(frontier) & free
        if not steps:
            return 0
        frontier = flood(steps, steps | solid)
        layers.append((steps, frontier & solid))
        free ^= steps
        solid &= ~frontier
    path, ends = 0, grid.edge
    for steps, bridges in reversed(layers):
        choices = steps & ends or steps & beside(flood(ends, bridges))
        step = choices & -choices
        path |= step
        ends = beside(step)
    return path


def _killed(grid: Grid, own: PointSet, enemy: PointSet, dot: PointSet) -> PointSet:
    """Returns the points that die when `dot`, which is among `own`, has been placed."""
    killed = 0
    if dot & cut_points(grid, own):
        for pool in pools_holding(grid, own, grid.beside(dot)):
            if pool & enemy:
                killed |= _realm_around(grid, pool)
    if not killed and (pool := pool_holding(grid, enemy, dot)):
        return _realm_around(grid, pool)
    return killed


@lru_cache(maxsize=4096)
def _realm_around(grid: Grid, pool: PointSet) -> PointSet:
    return inside(grid, minimal_ring(grid, pool))
