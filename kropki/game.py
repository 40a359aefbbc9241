"""A game that is played move by move, and can be taken back."""

from collections.abc import Sequence
from random import Random

from kropki.colours import Colour, Score
from kropki.grid import Point
from kropki.options import Options
from kropki.position import Position, Turn
from kropki.starts import set_up
from kropki.variants.count import count


class Game:
    def __init__(self, options: Options, *, seed: int | None = None) -> None:
        """Start a game. `seed` fixes where four crosses fall."""
        dots = set_up(options, Random(seed))
        self._positions = [Position.opening(options, dots, options.first_to_move)]

    @property
    def position(self) -> Position:
        """The current position, for `kropki.computer.player`. Later moves do not change it."""
        return self._positions[-1]

    @property
    def to_move(self) -> Colour:
        return self.position.to_move

    @property
    def score(self) -> Score:
        return self.position.board.score

    @property
    def result(self) -> str | None:
        """The result as in SGF, such as "B+12", or None until the board or STOP ends the game."""
        result = self.position.result
        return str(result) if result else None

    def free_points(self) -> list[Point]:
        board = self.position.board
        return board.grid.points(board.free)

    def live_dots(self, colour: Colour) -> list[Point]:
        board = self.position.board
        return board.grid.points(board.live(Colour(colour)))

    def count(self) -> int:
        """Blue's lead if the pools were counted now (T6)."""
        return count(self.position.board, self.to_move).lead

    def play(
        self, dot: Point, rings: Sequence[Sequence[Point]] = (), enclose: Sequence[Point] = ()
    ) -> None:
        """Place a dot, or raise `IllegalMove` and change nothing.

        On territory rules, close `rings`, each given by its dots in order, and then the minimal
        ring round each enemy dot in `enclose`.
        """
        drawn = [tuple(ring) for ring in rings]
        self._push(self.position.judge_move(self.to_move, dot, drawn, enclose))

    def stop(self, colour: Colour) -> None:
        """Press STOP, which a player may do on either side's turn."""
        self._push(self.position.judge_stop(Colour(colour)))

    def undo(self) -> None:
        """Take back the last move or STOP."""
        if len(self._positions) == 1:
            raise IndexError("There is no move to take back.")
        self._positions.pop()

    def _push(self, turn: Turn) -> None:
        self._positions.append(self.position.after(turn))
