"""Ends the games whose deadline has passed."""

from games.models import Game
from games.play.locking import LockedGame, lock_game
from games.play.submissions import MAX_LAG_MS
from kropki.results import Ending, Result

# A move that arrived in time may still be waiting for the database in another thread or worker.
_MAX_QUEUE_MS = 500
SWEEP_GRACE_MS = MAX_LAG_MS + _MAX_QUEUE_MS


def overdue_games(now: int) -> list[str]:
    return list(Game.objects.filter(deadline__lt=now - SWEEP_GRACE_MS).values_list("pk", flat=True))


def end_if_overdue(game_id: str, now: int) -> None:
    with lock_game(game_id, now) as locked:
        deadline = locked.state.deadline
        if deadline is not None and deadline < now - SWEEP_GRACE_MS:
            locked.end(_overdue_result(locked))


def _overdue_result(locked: LockedGame) -> Result:
    state = locked.state
    if state.position.stopped:
        return Result.by_lead(Ending.STOP_EXPIRED, state.position.board.score.lead)
    ending = Ending.TIME if state.clock.running else Ending.ABSENCE
    return locked.forfeit(state.position.to_move, ending)
