"""Dots and realms on a grid. A board never changes, and it checks no rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from kropki.colours import ByColour, Colour, Score
from kropki.grid import Grid, Point, PointSet
from kropki.rings import Ring, inside

_NO_POINTS = ByColour(0, 0)


class Realm(NamedTuple):
    owner: Colour
    ring: Ring


class PlacedRealm(NamedTuple):
    """A realm, with its ring and its inside as sets of points."""

    realm: Realm
    border: PointSet
    inside: PointSet


@dataclass(frozen=True, slots=True)
class Board:
    grid: Grid
    dots: ByColour[PointSet] = _NO_POINTS
    """Each player's dots, live and dead alike."""
    held: ByColour[PointSet] = _NO_POINTS
    """The points whose outermost realm is each player's."""
    outermost: tuple[PlacedRealm, ...] = ()
    covered: tuple[PlacedRealm, ...] = ()
    """The realms that lie inside others, each before those that hold it."""

    @property
    def dead(self) -> PointSet:
        return self.held.blue | self.held.red

    @property
    def free(self) -> PointSet:
        return self.grid.all & ~(self.dots.blue | self.dots.red | self.dead)

    @property
    def score(self) -> Score:
        return self.score_holding(self.held)

    def score_holding(self, held: ByColour[PointSet]) -> Score:
        """Returns the score that there would be if each player held the given points."""
        return Score(
            blue=(held.blue & self.dots.red).bit_count(),
            red=(held.red & self.dots.blue).bit_count(),
        )

    def live(self, colour: Colour) -> PointSet:
        return self.dots.of(colour) & ~self.dead

    def with_dot(self, colour: Colour, point: Point) -> Board:
        dots = self.dots.having(colour, self.dots.of(colour) | self.grid.bit(point))
        return Board(self.grid, dots, self.held, self.outermost, self.covered)

    def with_realm(self, realm: Realm) -> Board:
        """Returns the board with a realm closed. All inside it dies, older realms too (C3)."""
        killed = inside(self.grid, realm.ring)
        held = ByColour(self.held.blue & ~killed, self.held.red & ~killed)
        held = held.having(realm.owner, held.of(realm.owner) | killed)
        survivors = (older for older in self.outermost if not older.inside & killed)
        covered = (older for older in self.outermost if older.inside & killed)
        placed = PlacedRealm(realm, self.grid.set_of(realm.ring), killed)
        return Board(self.grid, self.dots, held, (*survivors, placed), (*self.covered, *covered))

    def with_realms(self, realms: tuple[Realm, ...]) -> Board:
        board = self
        for realm in realms:
            board = board.with_realm(realm)
        return board
