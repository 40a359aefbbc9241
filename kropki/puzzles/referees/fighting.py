"""Referees of the goals that have a target."""

from collections.abc import Iterable

from kropki.colours import BLUE, RED
from kropki.grid import PointSet
from kropki.position import Move, Position, Turn
from kropki.puzzles.fight import Fight
from kropki.puzzles.goals import Goal, GoalKind
from kropki.puzzles.lines import failing_line, most_stubborn, winning_line
from kropki.puzzles.referees.base import Answer, Referee, Status
from kropki.puzzles.search import Search, Side


class RaceReferee(Referee):
    """Blue must capture the target, or connect it, before running out of moves."""

    @property
    def _blue(self) -> Side:
        return Side.ATTACKER if self.goal.kind is GoalKind.CAPTURE else Side.DEFENDER

    def answer(self, position: Position, turn: Turn, left: int) -> Answer:
        position, left = position.after(turn), left - 1
        fight, search = fight_over(self.goal, position), Search(self._blue)
        if self._blue.has_won(fight):
            return Answer(Status.SOLVED)
        if self._blue.opponent.has_won(fight):
            return Answer(Status.WRONG)
        if search.winning_move(fight, self._blue.opponent, left):
            refutation = moves_at(position, failing_line(search, fight, left))
            return Answer(Status.WRONG, refutation, search.nodes)
        reply = moves_at(position, [most_stubborn(search, fight, left - 1)])
        return Answer(Status.RIGHT, reply, search.nodes)

    def right_turn(self, position: Position, left: int) -> Turn | None:
        dot = Search(self._blue).winning_move(fight_over(self.goal, position), self._blue, left)
        return moves_at(position, [dot])[0] if dot else None


class RescueReferee(Referee):
    """Blue has one move to put the target out of reach."""

    def answer(self, position: Position, turn: Turn, left: int) -> Answer:
        position = position.after(turn)
        fight, search = fight_over(self.goal, position), Search(Side.ATTACKER)
        if needed := search.moves_needed(fight, self.goal.amount):
            refutation = moves_at(position, winning_line(search, fight, needed))
            return Answer(Status.WRONG, refutation, search.nodes)
        return Answer(Status.SOLVED, (), search.nodes)

    def right_turn(self, position: Position, left: int) -> Turn | None:
        fight = fight_over(self.goal, position)
        dot = Search(Side.ATTACKER).winning_move(fight, Side.DEFENDER, self.goal.amount)
        return moves_at(position, [dot])[0] if dot else None


def fight_over(goal: Goal, position: Position) -> Fight:
    defender = RED if goal.kind is GoalKind.CAPTURE else BLUE
    return Fight.on(position.board, position.board.grid.set_of(goal.target), defender)


def moves_at(position: Position, dots: Iterable[PointSet]) -> tuple[Move, ...]:
    """Has the rules engine judge dots that the two sides place in turn."""
    moves = []
    for dot in dots:
        moves.append(move := position.judge_move(position.to_move, position.board.grid.first(dot)))
        position = position.after(move)
    return tuple(moves)
