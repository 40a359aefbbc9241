"""A game's events as they are stored and sent. docs/programs/protocol.md explains their fields.

They are typed dicts and not classes, so that a stored event reaches a socket with no conversion.
"""

from collections.abc import Collection, Iterator
from typing import Annotated, Any, Literal, cast

from pydantic import Field
from typing_extensions import TypedDict

from games.models import Departure, Event, PackedEvents
from games.play import columns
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


def _check_version(version: int, known: int) -> None:
    if version != known:
        raise UnknownEventVersion(
            f"An event has format version {version}, which only a newer release can read."
        )


def decode(version: int, data: object) -> GameEvent:
    """Turns a stored row into an event, after checking its version. Enums stay plain strings."""
    _check_version(version, Event.VERSION)
    return cast(GameEvent, data)


def unpack(packed: PackedEvents, *names: str) -> list[list[Any]]:
    """Returns those columns of the rows that were packed, in order from seq 1."""
    _check_version(packed.version, PackedEvents.VERSION)
    return columns.unpack(bytes(packed.data), *names)


def load_events(game_id: str, after: int, last: int) -> list[GameEvent]:
    """A game's events with a seq above `after`, up to and including `last`."""
    after = max(after, 0)
    rows = Event.objects.filter(game_id=game_id, seq__gt=after, seq__lte=last).order_by("seq")
    events = [decode(*row) for row in rows.values_list("version", "data")]
    # Rows first: one transaction deletes them and stores the pack, so what they lack is there by
    # now. In the other order, a game that is packed between the queries would have neither.
    packed_up_to = events[0]["seq"] - 1 if events else last
    if packed_up_to > after:
        for packed in PackedEvents.objects.filter(game_id=game_id):
            return _events_in(packed)[after:packed_up_to] + events
    return events


def load_events_by_game(game_ids: Collection[str]) -> Iterator[tuple[str, list[GameEvent]]]:
    """Yields each game's id with all its events, in no order. Packed games cost a second query.

    They are unpacked one at a time, since events take far more memory than their pack.
    """
    events: dict[str, list[GameEvent]] = {game_id: [] for game_id in game_ids}
    rows = Event.objects.filter(game__in=game_ids).order_by("game_id", "seq")
    for game_id, version, data in rows.values_list("game", "version", "data"):
        events[game_id].append(decode(version, data))
    lacking = [game_id for game_id, found in events.items() if not found or found[0]["seq"] > 1]
    for packed in PackedEvents.objects.filter(game__in=lacking):
        later = events.pop(packed.pk)
        yield packed.pk, _events_in(packed)[: later[0]["seq"] - 1 if later else None] + later
    yield from events.items()


def packed_command_seq(game_id: str, digest: str) -> int | None:
    """The seq of a finished game's command that `Event.applied_command_seqs` no longer finds."""
    for packed in PackedEvents.objects.filter(game_id=game_id):
        [digests] = unpack(packed, "command")
        if digest in digests:
            return digests.index(digest) + 1
    return None


def _events_in(packed: PackedEvents) -> list[GameEvent]:
    versions, events = unpack(packed, "version", "data")
    _check_version(max(versions), Event.VERSION)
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
