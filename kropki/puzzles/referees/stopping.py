"""The referee of STOP, on no-territory rules."""

from kropki.colours import BLUE
from kropki.computer.stopping import best_last_turn
from kropki.position import Position, Stop, Turn
from kropki.puzzles.referees.base import Answer, Referee, Status


class StopReferee(Referee):
    """STOP follows Blue's move at once, as N1 allows, and then Red takes all that it can (N3)."""

    def answer(self, position: Position, turn: Turn, left: int) -> Answer:
        turns, is_safe = stop_and_raids(position)
        if isinstance(turn, Stop):
            return Answer(Status.SOLVED if is_safe else Status.WRONG, turns[1:])
        if is_safe:
            return Answer(Status.WRONG)
        turns, is_safe = stop_and_raids(position.after(turn))
        return Answer(Status.SOLVED if is_safe else Status.WRONG, turns)

    def turns(self, position: Position) -> list[Turn]:
        return [position.judge_stop(BLUE), *super().turns(position)]


def stop_and_raids(position: Position) -> tuple[tuple[Turn, ...], bool]:
    """Returns Blue's STOP with Red's captures after it, and whether Blue has lost no dot."""
    stop = position.judge_stop(BLUE)
    raids, end = best_last_turn(position.after(stop))
    return (stop, *raids), not end.board.score.red
