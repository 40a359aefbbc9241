"""Improves the playouts by policy gradient: they play each other, and the winner's moves gain."""

import numba
import numpy as np

from kropki.computer.core.board import BLUE, NOWHERE, Board, copy_board, counted_lead
from kropki.computer.core.features import FEATURES, Policy, features
from kropki.computer.core.moves import play
from kropki.computer.core.playouts import Shortlist, choose
from kropki.computer.core.structs import Array


@numba.njit(fastmath=True)
def _batch(start: Board, board: Board, policy: Policy, shortlist: Shortlist, games: int) -> Array:
    scores = np.zeros((games, FEATURES), np.float32)
    leads = np.zeros(games, np.float32)
    for game in range(games):
        copy_board(board, start)
        while True:
            point = choose(board, policy, shortlist)
            if point == NOWHERE:
                break
            sign = 1.0 if board.to_move == BLUE else -1.0
            total = 0.0
            for index in range(shortlist.count):
                total += shortlist.odds[index]
            for index in range(shortlist.count):
                other = shortlist.point[index]
                share = sign * ((other == point) - shortlist.odds[index] / total)
                for feature in features(board, policy, other):
                    scores[game, feature] += share
            play(board, point)
        leads[game] = counted_lead(board)
    leads = np.tanh((leads - leads.mean()) / 12)
    gradient = np.zeros(FEATURES, np.float32)
    for game in range(games):
        for feature in range(FEATURES):
            gradient[feature] += scores[game, feature] * leads[game]
    return gradient
