"""What the bridge decides by itself, since an engine gives only moves."""

import random

from kropki import Colour, Variant
from kropki.computer.stopping import best_last_turn
from kropki.pools import all_pools
from kropki.position import Move, Position, Turn
from kropki.scoring import totals_at
from kropki.variants.count import count
from kropki.variants.hints import every_closable_dot

_SPARE_SECONDS = 1.0
_SECONDS_A_HURRIED_MOVE = 0.1
_MIN_MOVES_TO_GO = 10
_PATIENCE_SHARE = 0.25
_BONUS_SHARE = 0.8


def budget(position: Position, seconds_left: float, bonus_seconds: float) -> tuple[float, float]:
    """The seconds that the engine is asked to take, and how long its answer is waited for.

    `bonus_seconds` come back with each move. Time is kept for all the moves to be hurried.
    """
    moves_to_go = max(_MIN_MOVES_TO_GO, position.board.free.bit_count() // 2)
    kept = _SPARE_SECONDS + moves_to_go * max(0, _SECONDS_A_HURRIED_MOVE - bonus_seconds)
    free, bonus = max(0, seconds_left - kept), _BONUS_SHARE * bonus_seconds
    return free / moves_to_go + bonus, min(free, _PATIENCE_SHARE * free + bonus)


def stand_in_move(position: Position) -> Move:
    """A legal move for when the engine gives none: beside an own dot, and in no pool."""
    board, mover = position.board, position.to_move
    grid, own = board.grid, board.live(mover)
    safe = board.free & ~all_pools(grid, board.live(mover.opponent))
    neutral = safe & ~all_pools(grid, own)
    dot = random.choice(grid.points(neutral & grid.beside(own) or neutral or safe or board.free))
    return position.judge_move(mover, dot, (), every_closable_dot(board, mover, dot))


def turn_after_stop(position: Position) -> Turn:
    """Takes all that can be taken from an opponent who has stopped, and then stops too."""
    moves, _ = best_last_turn(position)
    return moves[0] if moves else position.judge_stop(position.to_move)


def is_ready_for_count(position: Position) -> bool:
    return position.options.variant is Variant.TERRITORY and not _open_points(position)


def accepts(offer: str, position: Position, colour: Colour, *, is_rated: bool) -> bool:
    if offer == "takeback":
        return not is_rated
    totals = totals_at(position)
    lead = totals.of(colour) - totals.of(colour.opponent)
    if offer == "draw":
        return lead < 0
    return lead > 0 or _open_points(position) <= -lead


def _open_points(position: Position) -> int:
    if position.options.variant is Variant.TERRITORY:
        return count(position.board, position.to_move).neutral_points
    return position.board.free.bit_count()
