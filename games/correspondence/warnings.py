"""Warns a player before they lose a correspondence game on time."""

from django.db import transaction

from games import notifications
from games.models import Game
from games.play.state import State
from kropki import Colour
from kropki.clock import DAY_MS
from runtime import timestamps


def warning_time(game: Game, state: State) -> int | None:
    """When a quarter of the move's time is left, but at most a day, and not during a vacation."""
    if state.deadline is None:
        return None
    return max(state.clock.starts_at, state.deadline - min(DAY_MS, game.days * DAY_MS // 4))


def warn_of_low_time(now: int | None = None) -> None:
    due = Game.objects.filter(warn_at__lte=timestamps.now_ms() if now is None else now)
    for game_id in list(due.values_list("pk", flat=True)):
        # One at a time, so that moves get their turn at the database.
        with transaction.atomic():
            if game := due.select_for_update(skip_locked=True).filter(pk=game_id).first():
                due.filter(pk=game_id).update(warn_at=None)
                colour = Colour(game.to_move)
                notifications.tell_player(
                    notifications.LOW_TIME, game, colour, game.seq, deadline=game.deadline
                )
