"""Improves the playout policy by REINFORCE (Williams 1992): the winner's moves become likelier."""

import numpy as np

from kropki.computer.core.board import BLUE, NO_POINT, Board, copy_board, counted_lead
from kropki.computer.core.features import NUM_FEATURES, PlayoutPolicy, features
from kropki.computer.core.moves import play
from kropki.computer.core.playouts import MoveSampler, sample_move
from kropki.computer.core.structs import Array
from training.adam import Adam
from training.jit import jit
from training.openings import random_opening

_BATCH_SIZE = 64
_BOARD_SIDES = range(10, 17)
_REWARD_SCALE_DOTS = 12


@jit
def _play_and_score(
    board: Board, policy: PlayoutPolicy, sampler: MoveSampler, score: Array
) -> None:
    """Plays one game, and adds the gradient of its log-likelihood to `score`.

    Blue's moves count as positive and Red's as negative.
    """
    point = sample_move(board, policy, sampler)
    while point != NO_POINT:
        total = 0.0
        for index in range(sampler.count):
            total += sampler.odds[index]
        for index in range(sampler.count):
            other = sampler.point[index]
            gradient = (other == point) - sampler.odds[index] / total
            for feature in features(board, policy, other):
                score[feature] += gradient if board.to_move == BLUE else -gradient
        play(board, point)
        point = sample_move(board, policy, sampler)


@jit
def _play_batch(
    start: Board, board: Board, policy: PlayoutPolicy, sampler: MoveSampler
) -> tuple[Array, Array]:
    """Plays a batch of games from `start`, and returns each one's gradient and Blue's lead."""
    scores = np.zeros((_BATCH_SIZE, NUM_FEATURES), np.float32)
    leads = np.zeros(_BATCH_SIZE, np.float32)
    for game in range(_BATCH_SIZE):
        copy_board(board, start)
        _play_and_score(board, policy, sampler, scores[game])
        leads[game] = counted_lead(board)
    return scores, leads


def reinforce(policy: PlayoutPolicy, games: int, random: np.random.Generator) -> None:
    """Trains the policy in place on so many games against itself.

    Weight decay pulls it back towards where it started, which keeps the playouts varied.
    """
    odds, change = policy.odds.copy(), Adam(np.zeros(NUM_FEATURES), weight_decay=0.015)
    board, sampler = Board.zeroed(), MoveSampler.zeroed()
    sampler.rng_state = int(random.integers(1 << 62))
    batches = games // _BATCH_SIZE
    for batch in range(batches):
        scores, leads = _play_batch(random_opening(_BOARD_SIDES, random), board, policy, sampler)
        change.gradient[:] -= np.tanh((leads - leads.mean()) / _REWARD_SCALE_DOTS) @ scores / 8
        change.step(0.025 * min(1, 2 - 2 * batch / batches))
        policy.odds[:] = odds * np.exp(change.value)
