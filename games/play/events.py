"""A game's events as they are stored and sent. docs/programs/protocol.md explains their fields.

They are typed dicts and not classes, so that a stored event reaches a socket with no conversion.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated, Literal, cast

from pydantic import Field
from typing_extensions import TypedDict

from games.models import Departure, Event
from games.play.commands import OfferKind
from kropki import Colour
from kropki.results import Ending
from kropki.wire import Count, MoveDetails, Score, StopDetails


class Clock(TypedDict):
    """Time left, in milliseconds. The running side's falls from `starts_at`."""

    blue: int | None
    red: int | None
    running: Colour | None
    starts_at: int


class PendingOffer(TypedDict):
    seq: int
    kind: OfferKind
    colour: Colour


class RatingChange(TypedDict):
    before: int
    after: int


class Cause(TypedDict):
    reason: Departure
    colour: Colour


class Summary(TypedDict):
    """The game after an event. Each event repeats it, so a reader needs only the last."""

    seq: int
    position: Annotated[int, Field(description="What the next move must name.")]
    moves: int
    turn: Colour | None
    score: Score
    clock: Clock
    deadline: Annotated[int | None, Field(description="When it ends if nobody acts.")]
    offer: PendingOffer | None


class Stamp(Summary):
    at: int


class MoveEvent(MoveDetails, Stamp): ...


class StopEvent(StopDetails, Stamp): ...


class OfferExtras(TypedDict, total=False):
    count: Count
    move: int


class OfferEvent(OfferExtras, Stamp):
    kind: Literal["offer"]
    colour: Colour


class OfferEndedEvent(Stamp):
    kind: Literal["decline", "withdrawal"]
    colour: Colour


class TakebackEvent(Stamp):
    kind: Literal["takeback"]
    colour: Colour
    undone: int


class GiftEvent(Stamp):
    kind: Literal["gift"]
    colour: Colour
    time_given: int


class DowntimeEvent(Stamp):
    kind: Literal["downtime"]
    time_given: int


class VacationEvent(Stamp):
    kind: Literal["vacation"]
    colour: Colour
    until: int | None


class Outcome(TypedDict):
    ending: Ending
    winner: Colour | None
    margin: int


class EndExtras(TypedDict, total=False):
    count: Count
    cause: Cause
    unplayed: bool
    ratings: dict[Colour, RatingChange]


class EndEvent(Outcome, EndExtras, Stamp):
    kind: Literal["end"]
    result: str


TurnEvent = MoveEvent | StopEvent
_ClockEvent = GiftEvent | DowntimeEvent | VacationEvent
GameEvent = TurnEvent | OfferEvent | OfferEndedEvent | TakebackEvent | _ClockEvent | EndEvent


class UnknownEventVersion(Exception):
    pass


def decode(version: int, data: object) -> GameEvent:
    """Turns a stored row into an event, after checking its version. Enums stay plain strings."""
    if version != Event.VERSION:
        raise UnknownEventVersion(
            f"An event has format version {version}, which only a newer release can read."
        )
    return cast(GameEvent, data)


def load_events(game_id: str, after: int, last: int) -> list[GameEvent]:
    """A game's events with a seq above `after`, up to and including `last`."""
    rows = Event.objects.filter(game_id=game_id, seq__gt=after, seq__lte=last).order_by("seq")
    return [decode(*row) for row in rows.values_list("version", "data")]


def load_events_by_game(game_ids: Collection[str]) -> defaultdict[str, list[GameEvent]]:
    """All the events of these games, in one query."""
    events: defaultdict[str, list[GameEvent]] = defaultdict(list)
    rows = Event.objects.filter(game__in=game_ids).order_by("game", "seq")
    for game_id, version, data in rows.values_list("game", "version", "data"):
        events[game_id].append(decode(version, data))
    return events


def effective_turns(events: list[GameEvent]) -> list[TurnEvent]:
    """The moves and STOPs among a game's events that were not taken back."""
    turns: list[TurnEvent] = []
    for event in events:
        if event["kind"] == "move" or event["kind"] == "stop":
            turns.append(event)
        elif event["kind"] == "takeback":
            del turns[-event["undone"] :]
    return turns
