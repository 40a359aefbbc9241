"""A locked game, to which events are added."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from django.db import transaction

from games import instants, states
from games.models import Event, Game
from games.ratings import services as ratings
from games.state import State
from kropki import Colour
from kropki.diagram import Diagram
from kropki.results import Ending, Result
from kropki.serial import Json


class Table:
    def __init__(self, game: Game, now: int) -> None:
        self.game = game
        self.now = now
        self.state = states.state_of(game)
        self.events: list[Json] = []
        self.command = ""
        """Marks the first new event, so that the command is known if it comes again."""
        self._outcome: Json = {}

    def record(self, details: Json, state: State) -> None:
        self.state = replace(state, seq=self.state.seq + 1)
        self.events.append({**details, "at": self.now, **self.state.summary()})

    def end(self, result: Result, **details: Json) -> None:
        """The one way that a game ends."""
        outcome = {"result": str(result), "ending": result.ending, "winner": result.winner}
        halted = self.state.clock.halted(self.now)
        ended_at = instants.as_datetime(self.now)
        if self.game.is_rated and result.ending is not Ending.ABORTED:
            details["ratings"] = self._rate(result.winner, ended_at)
        self.record(
            {"kind": "end", **outcome, "margin": result.margin, **details},
            replace(self.state, clock=halted, deadline=None, offer=None),
        )
        self._outcome = {
            **outcome,
            "winner": result.winner or "",
            "ended_at": ended_at,
            "diagram": Diagram.of(self.state.position).as_text(),
            "is_listed": not self.game.is_private,
        }
        self.game.seats.update(ended_at=ended_at)

    def _rate(self, winner: Colour | None, at: datetime) -> Json:
        blue, red = self.game.sides
        if not (blue.user_id and red.user_id):
            return {}
        score = {Colour.BLUE: ratings.WIN, None: ratings.DRAW, Colour.RED: ratings.LOSS}[winner]
        changes = ratings.rate((blue.user_id, red.user_id), self.game.variant, score, at)
        for seat, change in zip(self.game.sides, changes, strict=True):
            seat.rating_before, seat.rating_after, seat.was_provisional = change
            seat.save(update_fields=["rating_before", "rating_after", "was_provisional"])
        return {
            colour: {"before": change.before, "after": change.after}
            for colour, change in zip(Colour, changes, strict=True)
        }

    def _save(self) -> None:
        rows = [Event(game=self.game, seq=event["seq"], data=event) for event in self.events]
        rows[0].command = self.command
        Event.objects.bulk_create(rows)
        score = self.state.position.board.score
        Game.objects.filter(pk=self.game.pk).update(
            seq=self.state.seq,
            moves=self.state.moves,
            to_move=self.state.to_move or "",
            blue_score=score.blue,
            red_score=score.red,
            deadline=self.state.deadline,
            **self._outcome,
        )
        transaction.on_commit(lambda: states.remember(self.game.pk, self.state))


@contextmanager
def locked_table(game_id: str, now: int) -> Iterator[Table]:
    """One transaction, which writes the new events and the game's row together or not at all."""
    with transaction.atomic():
        table = Table(Game.objects.select_for_update().get(pk=game_id), now)
        yield table
        if table.events:
            table._save()
