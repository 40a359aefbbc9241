"""One moment of a game. A position never changes: it judges a turn, and gives the next position.

Judging and applying are apart so that a stored turn can be applied again without asking the
rules, which may have been corrected since.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kropki import errors
from kropki.board import Board, Realm
from kropki.colours import ByColour, Colour
from kropki.grid import Point, PointSet, grid_of
from kropki.options import Options, Variant
from kropki.results import Ending, Result
from kropki.rings import Ring
from kropki.starts import SetUp
from kropki.variants import automatic, chosen, stop


class Move(NamedTuple):
    colour: Colour
    dot: Point
    realms: tuple[Realm, ...] = ()
    """The realms that the move closed, in order. The last may be the enemy's (S2, T5)."""

    @property
    def own_rings(self) -> list[Ring]:
        return [realm.ring for realm in self.realms if realm.owner is self.colour]


class Stop(NamedTuple):
    colour: Colour
    dots: tuple[Point, ...] = ()
    """The dots placed for the opponent (N2)."""
    realms: tuple[Realm, ...] = ()
    as_recorded: bool = False
    """Whether a record gave other dots than N2 would place."""


Turn = Move | Stop


class SetUpChange(NamedTuple):
    """Dots that a record or a study puts on the board or takes off it, outside the rules."""

    blue: tuple[Point, ...]
    red: tuple[Point, ...]
    empty: tuple[Point, ...]
    to_move: Colour
    realms: tuple[Realm, ...] = ()
    """Every realm that stands afterwards, each before those that hold it."""


@dataclass(frozen=True, slots=True)
class Position:
    options: Options
    board: Board
    to_move: Colour
    stopped: tuple[Colour, ...] = ()

    @classmethod
    def opening(
        cls, options: Options, set_up: SetUp, to_move: Colour, realms: tuple[Realm, ...] = ()
    ) -> Position:
        board = Board(grid_of(options.width, options.height))
        for colour in Colour:
            for dot in set_up.of(colour):
                _check_free(board, dot)
                board = board.with_dot(colour, dot)
        return cls(options, board.with_realms(realms), to_move)

    @property
    def result(self) -> Result | None:
        """The result, if the board or STOP has ended the game."""
        lead = self.board.score.lead
        if not self.board.free:
            return Result.by_lead(Ending.FULL_BOARD, lead)
        if len(self.stopped) == len(Colour):
            return Result.by_lead(Ending.BOTH_STOPPED, lead)
        if 0 < self.options.instant_win <= abs(lead):
            return Result.by_lead(Ending.INSTANT_WIN, lead)
        return None

    def judge_move(
        self, colour: Colour, dot: Point, rings: Sequence[Ring] = (), enclose: Sequence[Point] = ()
    ) -> Move:
        """Checks a move, and returns it with the realms that it closes, or raises `IllegalMove`.

        Only territory rules use `rings` and `enclose`.
        """
        if self.result:
            raise errors.GameOver
        if colour in self.stopped:
            raise errors.AlreadyStopped
        if colour is not self.to_move:
            raise errors.OutOfTurn
        _check_free(self.board, dot)
        board = self.board.with_dot(colour, dot)
        if self.options.variant is Variant.TERRITORY:
            return Move(colour, dot, chosen.realms_closed(board, colour, dot, rings, enclose))
        return Move(colour, dot, automatic.realms_closed(board, colour, dot))

    def judge_recorded(self, colour: Colour, dot: Point, rings: Sequence[Ring]) -> Move:
        """Checks a move as `judge_move` does, but lets either colour move, as records may."""
        return self.with_mover(colour).judge_move(colour, dot, rings)

    def with_mover(self, colour: Colour) -> Position:
        return self if colour is self.to_move else replace(self, to_move=colour)

    def judge_stop(self, colour: Colour) -> Stop:
        """Checks a STOP, and returns it with the dots and realms of N2, or raises `IllegalMove`."""
        if self.result:
            raise errors.GameOver
        if self.options.variant is not Variant.NO_TERRITORY:
            raise errors.StopNotInRules
        if colour in self.stopped:
            raise errors.AlreadyStopped
        return Stop(colour) if self.stopped else Stop(colour, *stop.closing(self.board, colour))

    def judge_recorded_stop(self, colour: Colour, dots: Sequence[Point]) -> Stop:
        """Checks a STOP with given dots, which another site's server may have placed otherwise."""
        by_rule = self.judge_stop(colour)
        if self.stopped or tuple(dots) == by_rule.dots:
            return by_rule
        position, realms = self, list[Realm]()
        for dot in dots:
            move = position.judge_recorded(colour.opponent, dot, ())
            position = position.after(move)
            realms += move.realms
        return Stop(colour, tuple(dots), tuple(realms), set(dots) != set(by_rule.dots))

    def judge_set_up(
        self,
        blue: Iterable[Point] = (),
        red: Iterable[Point] = (),
        empty: Iterable[Point] = (),
        to_move: Colour | None = None,
    ) -> SetUpChange:
        """Returns the change that clears `empty` and puts the dots over whatever was there.

        The dots close nothing. A realm opens again if its ring loses a dot, or if no enemy dot is
        left inside it.
        """
        blues, reds = set(blue), set(red)
        points = [tuple(sorted(each)) for each in (blues, reds, set(empty) - blues - reds)]
        if outside := [point for each in points for point in each if point not in self.board.grid]:
            raise errors.OffBoard(outside[0])
        if blues & reds:
            raise errors.PointTaken(min(blues & reds))
        change = SetUpChange(points[0], points[1], points[2], to_move or self.to_move)
        dots = self._dots_after(change)
        standing = tuple(
            realm
            for realm, border, inside in (*self.board.covered, *self.board.outermost)
            if not border & ~dots.of(realm.owner) and inside & dots.of(realm.owner.opponent)
        )
        return change._replace(realms=standing)

    def _dots_after(self, change: SetUpChange) -> ByColour[PointSet]:
        blue, red, empty = map(self.board.grid.set_of, (change.blue, change.red, change.empty))
        had = self.board.dots
        return ByColour(had.blue & ~(red | empty) | blue, had.red & ~(blue | empty) | red)

    def after(self, turn: Turn | SetUpChange) -> Position:
        """Returns the position after a turn or a set-up, which it does not judge again."""
        if isinstance(turn, SetUpChange):
            board = Board(self.board.grid, self._dots_after(turn)).with_realms(turn.realms)
            return Position(self.options, board, turn.to_move, self.stopped)
        board, stopped, to_move = self.board, self.stopped, turn.colour.opponent
        if isinstance(turn, Stop):
            stopped += (turn.colour,)
            for dot in turn.dots:
                board = board.with_dot(turn.colour.opponent, dot)
        else:
            board = board.with_dot(turn.colour, turn.dot)
            if to_move in stopped:
                to_move = turn.colour
        return Position(self.options, board.with_realms(turn.realms), to_move, stopped)


def _check_free(board: Board, point: Point) -> None:
    if point not in board.grid:
        raise errors.OffBoard(point)
    bit = board.grid.bit(point)
    if bit & (board.dots.blue | board.dots.red):
        raise errors.PointTaken(point)
    if bit & board.dead:
        raise errors.PointInRealm(point)
