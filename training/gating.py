"""The match that a new network must win."""

from pathlib import Path

import numpy as np

from kropki.computer.core.board import BLUE, RED, final_lead
from kropki.computer.core.moves import play
from kropki.computer.core.outcome import is_decided
from kropki.computer.network import Network
from kropki.computer.search import NUM_SYMMETRIES, Budget, Search
from training.self_play import random_inner_point, random_opening

PLAYOUTS = 16
MIN_SCORE = 0.55
"""As in AlphaGo Zero, so that luck seldom replaces a network with its equal."""
_OPENING_DOTS = 4


def play_pair(challenger: Path, holder: Path, seed: int) -> list[int]:
    """Plays one opening with both colours, and returns the challenger's two final leads."""
    ours, theirs, leads = Network(challenger), Network(holder), []
    for side in (BLUE, RED):
        random = np.random.default_rng(seed)
        board = random_opening(random).board()
        while not is_decided(board):
            network = ours if board.to_move == side else theirs
            search = Search(board, network, int(random.integers(NUM_SYMMETRIES)))
            search.run(Budget(PLAYOUTS))
            opening_dot = board.turn < _OPENING_DOTS and random_inner_point(board, random)
            play(board, opening_dot or search.move_infos()[0].point)
        leads.append(final_lead(board) if side == BLUE else -final_lead(board))
    return leads


def score_of(leads: list[int]) -> float:
    """Returns the share of the games won, with a draw as half."""
    return float(np.mean(np.sign(leads)) + 1) / 2
