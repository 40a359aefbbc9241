"""Estimates for a game's review: a position's lead and a move's loss, with standard errors."""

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
    """Estimates Blue's final lead. `seconds` is processor time, so load does not affect it."""
    return _analyse(position, recent, seconds, seed)[0]


def loss_by(
    move: Move, position: Position, recent: Sequence[Point], seconds: float, seed: int
) -> tuple[Estimate, Point]:
    """Returns how many dots a move lost against the best move, and the best move's dot.

    A search favours the side to move, so both moves are judged with the opponent to move.
    """
    _, best = _analyse(position, recent, seconds / 3, seed)
    if best is None or best.dot == move.dot:
        return Estimate(0, 0), move.dot
    better, played = (
        estimate(position.after(each), [*recent, each.dot], seconds / 3, seed)
        for each in (best, move)
    )
    return better.above(played, move.colour), best.dot


def _analyse(
    position: Position, recent: Sequence[Point], seconds: float, seed: int
) -> tuple[Estimate, Move | None]:
    """Returns Blue's estimated lead and the best move, which is None on a full board."""
    if not position.board.free:
        return Estimate(position.board.score.lead, 0), None
    search = Search(board_to_search(position, recent), load_weights(), seed)
    search.run(Budget(deadline=time.process_time() + seconds, clock=time.process_time))
    move_infos = search.move_infos()
    # Over all moves, since the best one alone has few playouts and was picked for its luck.
    visits = [info.visits for info in move_infos] if search.playouts else [1] * len(move_infos)
    lead = fmean([info.lead for info in move_infos], visits)
    error = search.lead_stdev / math.sqrt(max(1, search.playouts))
    best = move_at(position, search.board, move_infos[0].point)
    return Estimate(lead if position.to_move is BLUE else -lead, error), best
