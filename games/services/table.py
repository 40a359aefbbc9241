"""A locked game, to which events are added."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from django.db import connection, transaction

from games import instants, states
from games.models import Event, Game
from games.ratings import services as ratings
from games.state import State
from kropki import Colour
from kropki.diagram import Diagram
from kropki.results import Ending, Result
from kropki.serial import Json
from kropki.variants.count import count

BY_SCORE = frozenset(
    {
        *(Ending.FULL_BOARD, Ending.INSTANT_WIN, Ending.COUNT, Ending.AGREED_END),
        *(Ending.BOTH_STOPPED, Ending.STOP_EXPIRED),
    }
)

# Every move runs these two, and the ORM would take longer to write them than to judge the move.
_ADD_EVENT = (
    "INSERT INTO games_event (game_id, seq, version, data, command) VALUES (%s, %s, %s, %s, %s)"
)
_UPDATE_GAME = (
    "UPDATE games_game SET seq = %s, moves = %s, to_move = %s, blue_score = %s, red_score = %s,"
    " deadline = %s WHERE id = %s"
)


class Table:
    def __init__(self, game: Game, now: int) -> None:
        self.game = game
        self.now = now
        self.state = states.state_of(game)
        self.events: list[Json] = []
        self.command = ""
        """Marks the first new event, so that the command is known if it comes again."""
        self.outcome: Json = {}
        """The columns that the end of the game fills in."""

    def record(self, details: Json, state: State) -> None:
        self.state = replace(state, seq=self.state.seq + 1)
        self.events.append({**details, "at": self.now, **self.state.summary()})

    def end(self, result: Result, **details: Json) -> None:
        """The one way that a game ends."""
        outcome = {"result": str(result), "ending": result.ending, "winner": result.winner}
        halted = self.state.clock.halted(self.now)
        ended_at = instants.as_datetime(self.now)
        if self.game.is_rated and self._is_fair_to_rate(result):
            details["ratings"] = self._rate(result.winner, ended_at)
        self.record(
            {"kind": "end", **outcome, "margin": result.margin, **details},
            replace(self.state, clock=halted, deadline=None, offer=None),
        )
        self.outcome = {
            **outcome,
            "winner": result.winner or "",
            "ended_at": ended_at,
            "diagram": Diagram.of(self.state.position).as_text(),
            "is_listed": not self.game.is_private,
            **self._final_score(result),
        }
        if cause := details.get("cause"):
            self.outcome |= {"departure": cause["reason"], "departed": cause["colour"]}
        self.game.seats.update(ended_at=ended_at)

    def _is_fair_to_rate(self, result: Result) -> bool:
        """STOP rules out an abort, but must not rate a player who never came."""
        if result.ending is Ending.STOP_EXPIRED:
            return self.state.both_have_moved
        return result.ending is not Ending.ABORTED

    def _final_score(self, result: Result) -> Json:
        if result.ending not in BY_SCORE:
            return {}
        board, to_move = self.state.position.board, self.state.position.to_move
        blue, red = count(board, to_move).totals if result.ending is Ending.COUNT else board.score
        return {"blue_final_score": blue, "red_final_score": red}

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


@contextmanager
def locked_tables(game_ids: Collection[str], now: int) -> Iterator[dict[str, Table]]:
    """One transaction, which writes the new events and the games' rows together or not at all."""
    with transaction.atomic():
        # In one order, so that two workers cannot each wait for the other.
        games = Game.objects.select_for_update().filter(pk__in=game_ids).order_by("pk")
        tables = {game.pk: Table(game, now) for game in games}
        yield tables
        if changed := [table for table in tables.values() if table.events]:
            _save(changed)
            transaction.on_commit(lambda: _remember(changed))


@contextmanager
def locked_table(game_id: str, now: int) -> Iterator[Table]:
    with locked_tables([game_id], now) as tables:
        yield tables[game_id]


def _save(tables: list[Table]) -> None:
    events = [
        (table.game.pk, event["seq"], Event.VERSION, json.dumps(event), "" if at else table.command)
        for table in tables
        for at, event in enumerate(table.events)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_EVENT, events)
        cursor.executemany(_UPDATE_GAME, [_summary_of(table) for table in tables])
    for table in tables:
        if table.outcome:
            Game.objects.filter(pk=table.game.pk).update(deadline=None, **table.outcome)


def _summary_of(table: Table) -> tuple[int | str | None, ...]:
    state = table.state
    # An ended game loses its deadline together with gaining its result, as a constraint demands.
    deadline = state.deadline or table.game.deadline
    to_move = state.to_move.value if state.to_move else ""
    return state.seq, state.moves, to_move, *state.position.board.score, deadline, table.game.pk


def _remember(tables: list[Table]) -> None:
    for table in tables:
        states.remember(table.game.pk, table.state)
