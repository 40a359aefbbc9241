"""Improves the playouts by policy gradient: they play each other, and the winner's moves gain."""

import numpy as np

from kropki.computer.core.board import BLUE, NOWHERE, Board, copy_board, counted_lead
from kropki.computer.core.features import FEATURES, Policy, features
from kropki.computer.core.moves import play
from kropki.computer.core.playouts import Shortlist, choose
from kropki.computer.core.structs import Array
from training.adam import Adam
from training.jit import jit
from training.openings import random_opening

_BATCH = 64
_SIDES = range(10, 17)
_TELLING_LEAD = 12


@jit
def _play_and_score(board: Board, policy: Policy, shortlist: Shortlist, score: Array) -> None:
    """Adds up the gradient of the log-likelihood of Blue's moves, less that of Red's."""
    point = choose(board, policy, shortlist)
    while point != NOWHERE:
        total = 0.0
        for index in range(shortlist.count):
            total += shortlist.odds[index]
        for index in range(shortlist.count):
            other = shortlist.point[index]
            surprise = (other == point) - shortlist.odds[index] / total
            for feature in features(board, policy, other):
                score[feature] += surprise if board.to_move == BLUE else -surprise
        play(board, point)
        point = choose(board, policy, shortlist)


@jit
def _play_batch(
    start: Board, board: Board, policy: Policy, shortlist: Shortlist
) -> tuple[Array, Array]:
    scores, leads = np.zeros((_BATCH, FEATURES), np.float32), np.zeros(_BATCH, np.float32)
    for game in range(_BATCH):
        copy_board(board, start)
        _play_and_score(board, policy, shortlist, scores[game])
        leads[game] = counted_lead(board)
    return scores, leads


def reinforce(policy: Policy, games: int, random: np.random.Generator) -> None:
    """The change decays towards none, which keeps the playouts varied."""
    odds, change = policy.odds.copy(), Adam(np.zeros(FEATURES), decay=0.015)
    board, shortlist = Board.zeroed(), Shortlist.zeroed()
    shortlist.dice = int(random.integers(1 << 62))
    batches = games // _BATCH
    for batch in range(batches):
        scores, leads = _play_batch(random_opening(_SIDES, random), board, policy, shortlist)
        change.gradient[:] -= np.tanh((leads - leads.mean()) / _TELLING_LEAD) @ scores / 8
        change.step(0.025 * min(1, 2 - 2 * batch / batches))
        policy.odds[:] = odds * np.exp(change.value)
