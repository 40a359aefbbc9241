"""Ends the games whose deadline has passed."""

from games.models import Game
from games.services.play import MOST_LAG
from games.services.table import locked_table
from games.state import State
from kropki.results import Ending, Result
from kropki.serial import Json

# A move that arrived in time may still be waiting for the database in another thread or worker.
QUEUE_ALLOWANCE = 500
PATIENCE = MOST_LAG + QUEUE_ALLOWANCE


def overdue_games(now: int) -> list[str]:
    return list(Game.objects.filter(deadline__lt=now - PATIENCE).values_list("pk", flat=True))


def end_if_overdue(game_id: str, now: int) -> list[Json]:
    with locked_table(game_id, now) as table:
        deadline = table.state.deadline
        if deadline is not None and deadline < now - PATIENCE:
            table.end(_overdue_result(table.state))
    return table.events


def _overdue_result(state: State) -> Result:
    if state.position.stopped:
        return Result.by_lead(Ending.STOP_EXPIRED, state.position.board.score.lead)
    if not state.both_have_moved:
        return Result(Ending.ABORTED)
    ending = Ending.TIME if state.clock.running else Ending.ABSENCE
    return Result(ending, winner=state.position.to_move.opponent)
