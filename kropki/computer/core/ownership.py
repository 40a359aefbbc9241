"""Ownership: who ends up scoring for each point, on average over playouts from one position."""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import EMPTY, MAX_POINTS, Board, copy_board, final_lead
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import PlayoutPolicy
from kropki.computer.core.playouts import MoveSampler, run_playout
from kropki.computer.core.structs import Array, Struct


class Ownership(Struct):
    playouts: int
    lead_sum: float
    """The sum of Blue's final leads."""
    lead_square_sum: float
    counts: Annotated[Array, np.int32, 2, MAX_POINTS]
    """In how many playouts each player scored for a point."""


@compiled
def scorer(board: Board, point: int) -> int:
    """Returns the player who scores for a point, or `NOBODY`."""
    if board.colour[point] == EMPTY:
        return int(board.pool[point])
    dot = board.dot[point]
    is_lost = (board.colour[point] == 1 - dot) | (board.pool[point] == 1 - dot)
    return int(1 - dot) if is_lost else EMPTY


@compiled
def sample_ownership(
    ownership: Ownership, board: Board, scratch: Board, policy: PlayoutPolicy, sampler: MoveSampler
) -> None:
    """Runs one playout from `board`, on `scratch`, and adds its outcome to `ownership`."""
    copy_board(scratch, board)
    run_playout(scratch, policy, sampler)
    lead = final_lead(scratch)
    ownership.playouts += 1
    ownership.lead_sum += lead
    ownership.lead_square_sum += lead * lead
    for index in range(board.width * board.height):
        point = board.points[index]
        colour = scorer(scratch, point)
        ownership.counts[colour & 1, point] += colour != EMPTY


@compiled
def unsettled_points(ownership: Ownership, board: Board) -> float:
    """Returns how many points a playout gives, on average, to a player who lacks them now."""
    changes = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        for colour in range(2):
            changes += ownership.counts[colour, point] * (scorer(board, point) != colour)
    return changes / max(1, ownership.playouts)
