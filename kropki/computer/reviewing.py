"""What a position is worth and what a move lost, each with the error that playouts leave in it."""

import math
import time
from collections.abc import Sequence
from statistics import fmean

from kropki.colours import BLUE
from kropki.computer.closing import move_at
from kropki.computer.player import board_to_search
from kropki.computer.search import Budget, Search
from kropki.computer.thought import Estimate
from kropki.computer.weights import load_weights
from kropki.grid import Point
from kropki.position import Move, Position


def estimate(position: Position, recent: Sequence[Point], seconds: float, seed: int) -> Estimate:
    """Blue's final lead. `seconds` are processor time, so a busy machine does not blur it."""
    return _searched(position, recent, seconds, seed)[0]


def loss_by(
    move: Move, position: Position, recent: Sequence[Point], seconds: float, seed: int
) -> tuple[Estimate, Point]:
    """The dots that a move lost against the best one, and that best dot.

    A search favours the side to move, so both moves are judged with the opponent to move.
    """
    _, best = _searched(position, recent, seconds / 3, seed)
    if best is None or best.dot == move.dot:
        return Estimate(0, 0), move.dot
    better, played = (
        estimate(position.after(each), [*recent, each.dot], seconds / 3, seed)
        for each in (best, move)
    )
    return better.above(played, move.colour), best.dot


def _searched(
    position: Position, recent: Sequence[Point], seconds: float, seed: int
) -> tuple[Estimate, Move | None]:
    if not position.board.free:
        return Estimate(position.board.score.lead, 0), None
    search = Search(board_to_search(position, recent), load_weights(), seed)
    search.run(Budget(deadline=time.process_time() + seconds, clock=time.process_time))
    branches = search.branches()
    # Over all branches, since the best one alone has few playouts and was picked for its luck.
    visits = [branch.visits for branch in branches] if search.playouts else [1] * len(branches)
    lead = fmean([branch.lead for branch in branches], visits)
    error = search.spread / math.sqrt(max(1, search.playouts))
    best = move_at(position, search.board, branches[0].point)
    return Estimate(lead if position.to_move is BLUE else -lead, error), best
