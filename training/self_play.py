"""Games of the network against itself, by Gumbel search.

The method is from Danihelka et al. 2022, Policy improvement by planning with Gumbel. It improves
on the policy with a few dozen evaluations a move.
"""

import numpy as np

from kropki.computer.core.board import (
    BLUE,
    EMPTY,
    NO_TERRITORY,
    OLD_STANDARD,
    TERRITORY,
    Board,
    final_lead,
)
from kropki.computer.core.moves import play
from kropki.computer.core.outcome import is_decided
from kropki.computer.core.structs import Array
from kropki.computer.network import Network
from kropki.computer.search import NUM_SYMMETRIES, Search, Tuning
from training.examples import holdings_of
from training.games import Opening, PlayedGame

VARIANT_SHARES = {TERRITORY: 0.58, NO_TERRITORY: 0.34, OLD_STANDARD: 0.08}
SIZE_SHARES = {
    (7, 7): 0.04,
    (10, 10): 0.2,
    (12, 12): 0.26,
    (14, 14): 0.24,
    (16, 16): 0.16,
    (20, 20): 0.08,
    (30, 26): 0.02,
}
HALVING_ROUNDS = ((8, 1), (4, 2), (2, 4))
"""In each round of sequential halving: how many moves are left, and the playouts for each."""
LOGITS_PER_DOT = 2.0
"""How much a better value raises a move's logit, in the game's own unit."""
TUNING = Tuning(policy_temperature=1.05, win_weight=0)
"""With the margin as the only goal, a game that is already won teaches as much as a close one."""
_MAX_LOGIT_GAP = 7.0
_MAX_ADVANTAGE_DOTS = 4.0
_QUIET_SPREAD = 1.1
_QUIET_SEARCHED_SHARE = 0.15
_MAX_RANDOM_DOTS = 6
_RANDOM_MOVE_SHARE = 0.006
_RANDOM_MOVES_UNTIL = 0.2
"""A share of the board. Later, a random move would often give a whole group away."""
_PLAYED_NOISE = 0.5


def random_opening(random: np.random.Generator) -> Opening:
    variant = random.choice([*VARIANT_SHARES], p=[*VARIANT_SHARES.values()])
    width, height = random.choice([*SIZE_SHARES], p=[*SIZE_SHARES.values()])
    return Opening(int(variant), int(width), int(height), int(random.integers(1 << 62)))


def gumbel_search(search: Search, random: np.random.Generator) -> tuple[int, Array, float]:
    """Returns the point to play, the improved policy by point, and the mover's lead under it."""
    moves = sorted(search.move_infos())
    logits = np.log([move.prior + 1e-12 for move in moves])
    noise = random.gumbel(size=len(moves))
    order = np.argsort(-(logits + noise))
    left = order[(logits + noise)[order] > (logits + noise).max() - _MAX_LOGIT_GAP]
    for width, playouts in HALVING_ROUNDS:
        left = left[:width]
        for edge in left.repeat(playouts if len(left) > 1 else 1).tolist():
            search.simulate(edge)
        leads, visits = np.array(
            [(move.lead, move.visits) for move in sorted(search.move_infos())]
        ).T
        # An untried move is taken to be as good as the tried ones, weighted by their priors.
        baseline = np.average(leads, weights=np.exp(logits) * (visits > 0))
        advantages = np.where(visits > 0, leads - baseline, 0)
        improved = logits + LOGITS_PER_DOT * advantages.clip(
            -_MAX_ADVANTAGE_DOTS, _MAX_ADVANTAGE_DOTS
        )
        left = left[np.argsort(-(improved + _PLAYED_NOISE * noise)[left])]
    shares = np.exp(improved - improved.max())
    policy = np.zeros(len(search.board.points))
    policy[[move.point for move in moves]] = shares / shares.sum()
    return moves[left[0]].point, policy, float(np.average(leads, weights=shares * (visits > 0)))


def play_game(network: Network, opening: Opening) -> PlayedGame:
    board, random = opening.board(), np.random.default_rng(opening.seed)
    points = board.points[: board.width * board.height]
    moves, policies, leads, maps = [], [], [], []
    random_dots = random.integers(_MAX_RANDOM_DOTS + 1)
    while not is_decided(board):
        search = Search(board, network, int(random.integers(NUM_SYMMETRIES)), tuning=TUNING)
        if search.spread > _QUIET_SPREAD or random.random() < _QUIET_SEARCHED_SHARE:
            point, policy, lead = gumbel_search(search, random)
        else:
            point, policy = search.move_infos()[0].point, np.zeros(len(board.points))
            lead = search.first_lead
        is_early = board.turn < _RANDOM_MOVES_UNTIL * len(points)
        if board.turn < random_dots or (is_early and random.random() < _RANDOM_MOVE_SHARE):
            point = random_inner_point(board, random) or point
        moves.append(point)
        policies.append(policy[points])
        leads.append(lead if board.to_move == BLUE else -lead)
        maps.append([search.ownership, holdings_of(board)[1] + search.gains])
        play(board, point)
    return PlayedGame(
        opening,
        np.array(moves, np.int16),
        np.array(policies, np.float16),
        np.array([*leads, final_lead(board)], np.float32),
        np.array([*maps, holdings_of(board)], np.float16),
    )


def random_inner_point(board: Board, random: np.random.Generator) -> int | None:
    inner = np.flatnonzero((board.colour == EMPTY) & (board.line >= 2))
    return int(random.choice(inner)) if len(inner) else None
