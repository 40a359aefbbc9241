"""Where a game stands after some event, and the stored form of the events that lead there."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from games import instants
from games.commands import OfferKind
from games.models import Game
from kropki import Colour
from kropki.clock import Clock
from kropki.colours import ByColour
from kropki.position import Position
from kropki.serial import Json, turn_in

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
    """The seq of the last move, STOP or takeback, or 0 before any."""
    moves: int
    clock: Clock
    deadline: int | None
    """When the game ends if nobody acts, or None if it has ended."""
    offer: StandingOffer | None = None

    @classmethod
    def at_start(cls, game: Game) -> State:
        deadline = instants.of(game.started_at) + TIME_FOR_FIRST_MOVE
        clock = Clock.set_for(game.time_control)
        if game.computer:
            clock = Clock(clock.left.having(Colour(game.computer), None))
        return cls(0, game.opening, 0, 0, clock, deadline)

    @property
    def is_over(self) -> bool:
        return self.deadline is None

    @property
    def to_move(self) -> Colour | None:
        return None if self.is_over else self.position.to_move

    @property
    def both_have_moved(self) -> bool:
        """Until then a player may not even know of the game, so it cannot be lost by waiting."""
        return self.moves >= len(Colour)

    def summary(self) -> Json:
        """What every event repeats, so that the last one is all that a reader needs for it."""
        return {
            "seq": self.seq,
            "position": self.position_seq,
            "moves": self.moves,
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
        """Applies stored events as they were written, and asks the rules nothing.

        If they hold a takeback, they must begin at the start of the game.
        """
        if not events:
            return self
        position = self.position
        for turn in filter(None, map(turn_in, standing_turns(events))):
            position = position.after(turn)
        last = events[-1]
        clock, offer = last["clock"], last["offer"]
        running = clock["running"] and Colour(clock["running"])
        return State(
            seq=last["seq"],
            position=position,
            position_seq=last["position"],
            moves=last["moves"],
            clock=Clock(ByColour(clock["blue"], clock["red"]), running, clock["starts_at"]),
            deadline=last["deadline"],
            offer=offer
            and StandingOffer(offer["seq"], OfferKind(offer["kind"]), Colour(offer["colour"])),
        )


def standing_turns(events: list[Json]) -> list[Json]:
    """The moves and STOPs among a game's events that were not taken back."""
    turns: list[Json] = []
    for event in events:
        if event["kind"] in ("move", "stop"):
            turns.append(event)
        elif event["kind"] == "takeback":
            del turns[-event["undone"] :]
    return turns
