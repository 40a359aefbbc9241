"""Where a game stands after some event, and the stored form of the events that lead there."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from games import instants
from games.commands import OfferKind
from games.models import Game
from kropki import Colour
from kropki.board import Realm
from kropki.clock import Clock
from kropki.colours import ByColour
from kropki.notation import (
    read_point,
    read_points,
    read_ring,
    write_point,
    write_points,
    write_ring,
)
from kropki.position import Move, Position, Stop, Turn
from kropki.variants.count import Count

Json = dict[str, Any]

TIME_FOR_FIRST_MOVE = 2 * 60 * 1000


class StandingOffer(NamedTuple):
    seq: int
    kind: OfferKind
    colour: Colour


@dataclass(frozen=True, slots=True)
class State:
    seq: int
    position: Position
    position_seq: int
    """The seq of the last move or STOP, or 0 before any."""
    clock: Clock
    deadline: int | None
    """When the game ends if nobody acts, or None if it has ended."""
    offer: StandingOffer | None = None

    @classmethod
    def at_start(cls, game: Game) -> State:
        deadline = instants.of(game.started_at) + TIME_FOR_FIRST_MOVE
        return cls(0, game.opening, 0, Clock.set_for(game.time_control), deadline)

    @property
    def is_over(self) -> bool:
        return self.deadline is None

    @property
    def to_move(self) -> Colour | None:
        return None if self.is_over else self.position.to_move

    def summary(self) -> Json:
        """What every event repeats, so that the last one is all that a reader needs for it."""
        return {
            "seq": self.seq,
            "position": self.position_seq,
            "turn": self.to_move,
            "score": self.position.board.score._asdict(),
            "clock": {
                **self.clock.left._asdict(),
                "running": self.clock.running,
                "starts_at": self.clock.starts_at,
            },
            "deadline": self.deadline,
            "offer": self.offer._asdict() if self.offer else None,
        }

    def after(self, events: list[Json]) -> State:
        """Applies stored events as they were written, and asks the rules nothing."""
        if not events:
            return self
        position = self.position
        for event in events:
            if turn := turn_in(event):
                position = position.after(turn)
        last = events[-1]
        clock, offer = last["clock"], last["offer"]
        running = clock["running"] and Colour(clock["running"])
        return State(
            seq=last["seq"],
            position=position,
            position_seq=last["position"],
            clock=Clock(ByColour(clock["blue"], clock["red"]), running, clock["starts_at"]),
            deadline=last["deadline"],
            offer=offer
            and StandingOffer(offer["seq"], OfferKind(offer["kind"]), Colour(offer["colour"])),
        )


def turn_in(event: Json) -> Turn | None:
    if event["kind"] not in ("move", "stop"):
        return None
    colour = Colour(event["colour"])
    realms = tuple(
        Realm(Colour(each["owner"]), read_ring(each["ring"])) for each in event["realms"]
    )
    if event["kind"] == "move":
        return Move(colour, read_point(event["dot"]), realms)
    return Stop(colour, read_points(event["dots"]), realms)


def turn_json(turn: Turn) -> Json:
    common = {"colour": turn.colour, "realms": realms_json(turn.realms)}
    if isinstance(turn, Move):
        return {"kind": "move", "dot": write_point(turn.dot), **common}
    return {"kind": "stop", "dots": write_points(turn.dots), **common}


def realms_json(realms: Iterable[Realm]) -> list[Json]:
    return [{"owner": realm.owner, "ring": write_ring(realm.ring)} for realm in realms]


def count_json(count: Count) -> Json:
    return {
        "pools": realms_json(count.pools),
        "score": count.score._asdict(),
        "pool_points": count.pool_points._asdict(),
        "neutral_points": count.neutral_points,
        "lead": count.lead,
    }
