"""The shapes of the engine's values in JSON, as `kropki.serial` writes them.

A point is two letters, as in SGF. `dots` is a string of points.
"""

from typing import Literal

from typing_extensions import TypedDict

from kropki.colours import Colour


class Score(TypedDict):
    blue: int
    red: int


class Texts(TypedDict):
    blue: str
    red: str


class Realm(TypedDict):
    """Its `ring` is points in SGF's letters, with the first repeated at the end."""

    owner: Colour
    ring: str


class MoveDetails(TypedDict):
    kind: Literal["move"]
    dot: str
    colour: Colour
    realms: list[Realm]


class StopDetails(TypedDict):
    """Its `dots` are those that the STOP placed for the opponent."""

    kind: Literal["stop"]
    dots: str
    colour: Colour
    realms: list[Realm]


TurnDetails = MoveDetails | StopDetails


class Count(TypedDict):
    """The `totals` decide the game, and `lead` is Blue's."""

    pools: list[Realm]
    score: Score
    pool_points: Score
    neutral_points: int
    lead: int
    totals: Score


class Capture(TypedDict):
    """A ring that can be closed, and the enemy dots that it would take."""

    ring: str
    dots: str


class Hints(TypedDict):
    """What the side to move could close now, and with one more dot on each point."""

    colour: Colour
    closable: list[Capture]
    completing: dict[str, list[Capture]]
