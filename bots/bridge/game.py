"""A running game, put together from the messages of its table."""

from dataclasses import replace
from time import monotonic

from kropki import Colour, Options
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position import Position
from kropki.serial import Json, realms_in, turn_in
from kropki.sgf.properties import MOVE_TIME
from kropki.sgf.record import Record, read
from kropki.sgf.writer import write
from kropki.tree import Step, Tree
from kropki.tree_json import TERMS

_MIN_THINKING_SECONDS = 0.01


class LiveGame:
    def __init__(self, table: Json, events: list[Json]) -> None:
        self.table, self.colour = table, Colour(table["you"])
        self.latest: Json = table["start"]
        """The fields that every event has."""
        self._clock_offset = table["now"] / 1000 - monotonic()
        options = Options(**{name: table[name] for name in TERMS})
        set_up = ByColour(*(read_points(table["set_up"][colour]) for colour in Colour))
        first = Colour(table["start"]["turn"])
        self._tree = Tree.starting(options, set_up, first)
        self._positions = [
            Position.opening(options, set_up, first, realms_in(table["set_up_realms"]))
        ]
        self._turns: list[Step] = []
        for event in events:
            self.apply(event)

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def seconds_left(self) -> float:
        """Until the game ends, if nobody acts."""
        return float(self.latest["deadline"] / 1000 - (monotonic() + self._clock_offset))

    def apply(self, event: Json) -> None:
        self.latest = event
        if turn := turn_in(event):
            self._positions.append(self.position.after(turn))
            self._turns.append(Step(0, turn, self.position.board.score, self.position.to_move))
        elif event["kind"] == "takeback":
            del self._positions[-event["undone"] :], self._turns[-event["undone"] :]

    def begin_with(self, sgf: bytes) -> None:
        """Takes the steps before the game from its record, since a set-up can hold no realm."""
        record, start = next(read(sgf, "utf-8")), self._positions[0].board
        if not isinstance(record, Record):
            raise record
        tree, position = replace(record.tree, facts={}, steps=[]), record.opening
        for step in record.tree.steps:
            position = position.after(step.change) if step.change else position
            tree.steps.append(step._replace(comment="", left=None))
            if (position.board.dots, position.board.held) == (start.dots, start.held):
                break
        self._tree = tree

    def record(self, thinking_seconds: float) -> str:
        """One line of SGF, with no names and no comments."""
        before = self._tree.steps
        turns = [step._replace(parent=at) for at, step in enumerate(self._turns, len(before) - 1)]
        seconds = f"{max(_MIN_THINKING_SECONDS, thinking_seconds):.2f}"
        return write(replace(self._tree, steps=[*before, *turns]), {MOVE_TIME: seconds})
