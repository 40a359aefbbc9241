"""A forecast: who ends up with each point, on average over playouts from one position."""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import EMPTY, POINTS, Board, copy_board, final_lead
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import Policy
from kropki.computer.core.playouts import Shortlist, play_out
from kropki.computer.core.structs import Array, Struct


class Forecast(Struct):
    playouts: int
    lead_sum: float
    square_sum: float
    taken: Annotated[Array, np.int32, 2, POINTS]
    """In how many playouts each player scored for a point."""


@compiled
def scorer(board: Board, point: int) -> int:
    """The player who scores for a point, or a number that is neither's."""
    if board.colour[point] == EMPTY:
        return int(board.pool[point])
    dot = board.dot[point]
    is_lost = (board.colour[point] == 1 - dot) | (board.pool[point] == 1 - dot)
    return int(1 - dot) if is_lost else EMPTY


@compiled
def extend_forecast(
    forecast: Forecast, board: Board, scratch: Board, policy: Policy, shortlist: Shortlist
) -> None:
    copy_board(scratch, board)
    play_out(scratch, policy, shortlist)
    lead = final_lead(scratch)
    forecast.playouts += 1
    forecast.lead_sum += lead
    forecast.square_sum += lead * lead
    for index in range(board.width * board.height):
        point = board.points[index]
        colour = scorer(scratch, point)
        forecast.taken[colour & 1, point] += colour != EMPTY


@compiled
def unrest(forecast: Forecast, board: Board) -> float:
    """How many points the playouts give to a player who does not score for them now."""
    changes = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        for colour in range(2):
            changes += forecast.taken[colour, point] * (scorer(board, point) != colour)
    return changes / max(1, forecast.playouts)
