"""Gives running games back the time that the site was down."""

from dataclasses import replace

from games.models import Game, Seat
from games.play.locking import lock_game


def refund(downtime_ms: int, now: int) -> None:
    Seat.objects.filter(ended_at=None).update(away_since=None)
    for game_id in list(Game.objects.running().values_list("pk", flat=True)):
        with lock_game(game_id, now) as locked:
            state, amount = locked.state, downtime_ms + locked.policy.downtime_bonus_ms
            if state.deadline is not None:
                clock, deadline = state.clock.postponed(amount), state.deadline + amount
                later = replace(state, clock=clock, deadline=deadline)
                locked.record({"kind": "downtime", "time_given": amount}, later)
