"""As much of the rules as a STOP and a count need. A set of points is the bits of an integer."""

from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from string import ascii_letters
from typing import Any

Json = dict[str, Any]
OPPONENT = {"blue": "red", "red": "blue"}


def coordinates(points: str) -> list[tuple[int, int]]:
    lines = [ascii_letters.index(letter) for letter in points]
    return list(zip(lines[::2], lines[1::2], strict=True))


class Board:
    """The position at a step of a stored tree. A ring is a list of the indexes of its bits."""

    def __init__(self, tree: Json, index: int) -> None:
        width, height = tree["width"], tree["height"]
        stride: int = width + 1
        self._stride = stride
        self._all = sum(((1 << width) - 1) << y * stride for y in range(height))
        inner = sum(((1 << width - 1) - 2) << y * stride for y in range(1, height - 1))
        self._edge = self._all & ~inner
        self._dots = {colour: self.set_of(dots) for colour, dots in tree["set_up"].items()}
        self._held = {"blue": 0, "red": 0}
        line = []
        while index:
            line.append(tree["steps"][index])
            index = line[-1]["parent"]
        for step in reversed(line):
            self.play(step)

    @property
    def free(self) -> int:
        return self._all & ~(self._dots["blue"] | self._dots["red"] | self.dead)

    @property
    def dead(self) -> int:
        return self._held["blue"] | self._held["red"]

    def live(self, colour: str) -> int:
        return self._dots[colour] & ~self.dead

    def set_of(self, points: str) -> int:
        return sum(1 << index for index in self._indexes(points))

    def play(self, step: Json) -> None:
        if step.get("kind") == "move":
            self._place(step["colour"], self.set_of(step["dot"]))
        elif step.get("kind") == "stop":
            self._place(OPPONENT[step["colour"]], self.set_of(step["dots"]))
        for realm in step.get("realms", ()):
            self._close(realm["owner"], self._indexes(realm["ring"])[:-1])

    def closing(self, stopper: str) -> tuple[int, int]:
        """The dots that STOP would place for the opponent, and the dots that the stopper loses."""
        board, opponent, at_risk = copy(self), OPPONENT[stopper], self.live(stopper)
        walls = self.live(opponent) | self.free & ~self._enclosed(at_risk)
        placed = 0
        for ring in self._rings_round(walls, at_risk, at_risk):
            for dot in (1 << index for index in ring):
                if dot & board.free:
                    placed |= dot
                    board._place(opponent, dot)
                    board._capture(opponent, self._beside(dot))
        board._capture(opponent, board.live(stopper))
        return placed, at_risk & board.dead

    def counted(self, to_move: str) -> tuple[int, int]:
        """Blue's and Red's totals if a territory game ended here."""
        pools, score, points = {}, {}, {}
        for colour, other in OPPONENT.items():
            pools[colour] = self._enclosed(self.live(colour) & ~self._enclosed(self.live(other)))
        for colour, other in OPPONENT.items():
            held = self._held[colour] & ~pools[other] | pools[colour]
            score[colour] = (held & self._dots[other]).bit_count()
            points[colour] = (pools[colour] & self.free).bit_count()
        neutral = self.free.bit_count() - sum(points.values())
        first_to_run_out = OPPONENT[to_move] if neutral % 2 else to_move
        half, odd = divmod(points["blue"] - points["red"], 2)
        lead = score["blue"] - score["red"] + half + (odd if first_to_run_out == "red" else 0)
        blue, red = (score[colour] + points[colour] // 2 for colour in OPPONENT)
        return max(blue, red + lead), max(red, blue - lead)

    def _indexes(self, points: str) -> list[int]:
        return [y * self._stride + x for x, y in coordinates(points)]

    def _place(self, colour: str, dots: int) -> None:
        self._dots = self._dots | {colour: self._dots[colour] | dots}

    def _close(self, owner: str, ring: list[int]) -> None:
        inside, other = self._inside(ring), OPPONENT[owner]
        self._held = {owner: self._held[owner] | inside, other: self._held[other] & ~inside}

    def _capture(self, captor: str, points: int) -> None:
        for ring in self._rings_round(self.live(captor), points, self.live(OPPONENT[captor])):
            self._close(captor, ring)

    def _inside(self, ring: list[int]) -> int:
        crossed = 0
        for one, other in pairwise([*ring, ring[0]]):
            if one // self._stride != other // self._stride:
                y, x = divmod(min(one, other), self._stride)
                crossed ^= ((1 << self._stride - 1) - (2 << x)) << y * self._stride
        return crossed & ~sum(1 << index for index in set(ring))

    def _beside(self, points: int) -> int:
        return points << 1 | points >> 1 | points << self._stride | points >> self._stride

    def _flood(self, seeds: int, within: int) -> int:
        reached = seeds & within
        while (grown := (reached | self._beside(reached)) & within) != reached:
            reached = grown
        return reached

    def _enclosed(self, walls: int) -> int:
        passable = self._all & ~walls
        return passable & ~self._flood(self._edge, passable)

    def _rings_round(self, walls: int, points: int, prey: int) -> list[list[int]]:
        """The outermost minimal rings of the pools that hold some of `points` and of `prey`."""
        enclosed = self._enclosed(walls)
        points &= enclosed
        rings, swallowed = {}, 0
        while points:
            pool = self._flood(points & -points, enclosed)
            points &= ~pool
            if pool & prey:
                rings[pool] = self._minimal_ring(pool)
                swallowed |= self._inside(rings[pool]) & ~pool
        return [ring for pool, ring in rings.items() if not pool & swallowed]

    def _minimal_ring(self, pool: int) -> list[int]:
        ring: list[int] = []
        for dot in self._follow_wall(pool):
            ring = ring[: ring.index(dot) + 1] if dot in ring else [*ring, dot]
        return ring

    def _follow_wall(self, pool: int) -> Iterator[int]:
        up, right, down, left = -self._stride, 1, self._stride, -1
        clockwise = {up: right, right: down, down: left, left: up}
        start = here = (pool & -pool).bit_length() - 1
        to_wall = up
        while True:
            yield here + to_wall
            onward = clockwise[to_wall]
            ahead = here + onward
            if not pool >> ahead & 1:
                to_wall = onward
            elif pool >> ahead + to_wall & 1:
                here, to_wall = ahead + to_wall, -onward
            else:
                here = ahead
            if here == start and to_wall == up:
                return
