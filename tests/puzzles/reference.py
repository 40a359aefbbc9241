"""Slow proofs by the rules engine, to hold the solver against.

`python -m tests.puzzles.reference` proves every shipped puzzle this way.
"""

from functools import cache, reduce
from itertools import islice

from kropki.colours import BLUE, RED
from kropki.grid import bits
from kropki.notation import write_move
from kropki.pools import all_pools
from kropki.position import Stop
from kropki.puzzles.fight import Fight
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.judging import hint
from kropki.puzzles.search import Search, Side
from tests.puzzles.shipped import shipped_puzzles


def write_turn(turn):
    return "stop" if isinstance(turn, Stop) else write_move(turn.dot, turn.own_rings)


def free_points(position):
    return position.board.grid.points(position.board.free)


def after_dot(position, dot):
    return position.after(position.judge_move(position.to_move, dot))


class Contest:
    """A fight over `target`, which the `timed` colour must win within `left` of its moves."""

    def __init__(self, target, defender, timed):
        self.target, self.defender, self.timed = target, defender, timed
        self.brute_force_winner = cache(self._brute_force_winner)
        self.is_proved = cache(self._is_proved)
        self._search = Search(self.side_of(timed), max_nodes=10**7)

    @classmethod
    def of(cls, puzzle):
        kind, target = puzzle.goal.kind, puzzle.position.board.grid.set_of(puzzle.goal.target)
        defender = RED if kind is GoalKind.CAPTURE else BLUE
        return cls(target, defender, timed=RED if kind is GoalKind.SAVE else BLUE)

    def side_of(self, colour):
        return Side.DEFENDER if colour is self.defender else Side.ATTACKER

    def winner_now(self, position, left):
        board, attacker = position.board, self.defender.opponent
        if self.target & board.held.of(attacker):
            return attacker
        if self._reaches_edge(board):
            return self.defender
        return None if left else self.timed.opponent

    def solver_move(self, position, left):
        """The solver's winning dot for the side to move, as quick a one as there is, or None."""
        fight = Fight.on(position.board, self.target, self.defender)
        if position.to_move is self.timed:
            left = self._search.moves_needed(fight, left) or left
        dot = self._search.winning_move(fight, self.side_of(position.to_move), left)
        return position.board.grid.first(dot) if dot else None

    def _brute_force_winner(self, position, left):
        """Tries every move of both sides, and uses nothing of the solver."""
        if winner := self.winner_now(position, left):
            return winner
        mover = position.to_move
        left -= mover is self.timed
        winners = (
            self.brute_force_winner(after_dot(position, dot), left) for dot in free_points(position)
        )
        return mover if mover in winners else mover.opponent

    def _is_proved(self, winner, position, left):
        """Tries every move of the loser. The solver only suggests the winner's."""
        if decided := self.winner_now(position, left):
            return decided is winner
        if winner is self.defender is not self.timed and self._has_spare_path(position, left):
            return True
        mover = position.to_move
        dots = [self.solver_move(position, left)] if mover is winner else free_points(position)
        left -= mover is self.timed
        return all(dot and self.is_proved(winner, after_dot(position, dot), left) for dot in dots)

    def _has_spare_path(self, position, left):
        """Whether more separate paths than `left` lead to the edge. The solver suggests them."""
        board = position.board
        paths = list(islice(Fight.on(board, self.target, self.defender).paths(), left + 1))
        unused = board.free
        for path in paths:
            if path & ~unused or not self._reaches_edge(board, path):
                return False
            unused &= ~path
        return len(paths) > left

    def _reaches_edge(self, board, through=0):
        own = board.live(self.defender) | board.held.of(self.defender)
        return board.grid.flood(self.target, own | through) & board.grid.edge


def lead_after_every_reply(position):
    """Blue's least lead, when Red places any dot and encloses every dot that it then can."""
    board, leads = position.board, []
    for dot in free_points(position):
        surrounded = all_pools(board.grid, board.live(RED) | board.grid.bit(dot)) & board.live(BLUE)
        reply = position.judge_move(RED, dot, enclose=board.grid.points(surrounded))
        leads.append(position.after(reply).board.score.lead)
    return min(leads)


def stop_loses_a_dot(position):
    """After STOP, Red fills every point outside Blue's pools, and then tries each one inside."""
    position = position.after(position.judge_stop(BLUE))
    grid = position.board.grid
    pools = all_pools(grid, position.board.live(BLUE))
    for point in bits(position.board.free & ~pools):
        if point & position.board.free:
            position = after_dot(position, grid.first(point))
    ends = [position, *(after_dot(position, dot) for dot in free_points(position))]
    return any(end.board.score.red for end in ends)


def reaches_goal(puzzle, turn):
    """Whether the rules engine confirms that Blue's first turn forces the goal."""
    goal, position = puzzle.goal, puzzle.position
    if isinstance(turn, Stop):
        return not stop_loses_a_dot(position)
    after = position.after(turn)
    if goal.kind is GoalKind.STOP:
        return stop_loses_a_dot(position) and not stop_loses_a_dot(after)
    if goal.kind is GoalKind.LEAD:
        return lead_after_every_reply(after) >= goal.amount
    return Contest.of(puzzle).is_proved(BLUE, after, moves_after_first(goal))


def moves_after_first(goal):
    """The moves that the timed side has once Blue has made one."""
    return goal.amount if goal.kind is GoalKind.SAVE else goal.moves - 1


def replay(position, turns):
    """Returns the position after `turns`, having had the rules engine judge each again."""

    def step(position, turn):
        if isinstance(turn, Stop):
            assert position.judge_stop(turn.colour) == turn
        else:
            assert position.judge_move(turn.colour, turn.dot, turn.own_rings) == turn
        return position.after(turn)

    return reduce(step, turns, position)


if __name__ == "__main__":
    failed = [each.id for each in shipped_puzzles() if not reaches_goal(each, hint(each))]
    raise SystemExit(f"Not proved: {' '.join(failed)}" if failed else 0)
