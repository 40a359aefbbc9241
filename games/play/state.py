"""Where a game stands after some event."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from games.models import Game
from games.play.commands import OfferKind
from games.play.events import GameEvent, Summary, effective_turns
from games.play.policy import policy_of
from kropki import Colour
from kropki.clock import Clock
from kropki.colours import ByColour
from kropki.position import Move, Position
from kropki.serial import score_json, turn_in
from runtime import timestamps


class PendingOffer(NamedTuple):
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
    offer: PendingOffer | None = None
    movers: frozenset[Colour] = frozenset()
    """The sides with a move of their own on the board. After STOP, one side moves alone."""

    @classmethod
    def at_start(cls, game: Game) -> State:
        started_at = timestamps.from_datetime(game.started_at)
        deadline = started_at + policy_of(game).first_move_ms
        clock = Clock.set_for(game.time_control)
        if game.is_correspondence:
            clock = Clock(clock.left, Colour(game.first_to_move), started_at)
        if game.computer_colour:
            clock = Clock(clock.left.having(game.computer_colour, None))
        return cls(0, game.opening, 0, 0, clock, deadline)

    @property
    def is_over(self) -> bool:
        return self.deadline is None

    @property
    def to_move(self) -> Colour | None:
        return None if self.is_over else self.position.to_move

    @property
    def both_have_moved(self) -> bool:
        """Whether each side has moved. Until then, a player may not even know of the game."""
        return len(self.movers) == len(Colour)

    def paused(self, now: int, until: int) -> State:
        """Returns the state with the running clock standing still from `now` `until`."""
        clock = self.clock.paused(now, until)
        return replace(self, clock=clock, deadline=clock.deadline)

    def summary(self) -> Summary:
        clock, offer = self.clock, self.offer
        return {
            "seq": self.seq,
            "position": self.position_seq,
            "moves": self.moves,
            "turn": self.to_move,
            "score": score_json(self.position.board.score),
            "clock": {
                "blue": clock.left.blue,
                "red": clock.left.red,
                "running": clock.running,
                "starts_at": clock.starts_at,
            },
            "deadline": self.deadline,
            "offer": {"seq": offer.seq, "kind": offer.kind, "colour": offer.colour}
            if offer
            else None,
        }

    def after(self, events: list[GameEvent]) -> State:
        """Applies stored events as they were written, and asks the rules nothing.

        If they hold a takeback, they must begin at the start of the game.
        """
        if not events:
            return self
        position, movers = self.position, self.movers
        for turn in filter(None, map(turn_in, effective_turns(events))):
            position = position.after(turn)
            if isinstance(turn, Move):
                movers |= {turn.colour}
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
            offer=PendingOffer(offer["seq"], OfferKind(offer["kind"]), Colour(offer["colour"]))
            if offer
            else None,
            movers=movers,
        )
