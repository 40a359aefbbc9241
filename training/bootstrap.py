"""Games of the playout search against itself, from which the first network learns."""

import sys
from itertools import count
from pathlib import Path

import numpy as np

from kropki.computer import player
from kropki.computer.core.board import BLUE, MARGIN, STRIDE, Board, copy_board, final_lead
from kropki.computer.core.moves import play
from kropki.computer.core.outcome import Holdings, find_holdings, is_decided
from kropki.computer.core.playouts import MoveSampler, run_playout
from kropki.computer.core.structs import Array
from kropki.computer.search import Budget, Search
from kropki.computer.weights import load_weights
from training.games import Opening, PlayedGame

_PLAYOUTS = 160
_MAP_PLAYOUTS = 16
_SIDES = (10, 12, 12, 14, 14, 16, 16, 20)


def _maps(board: Board, holdings: Holdings) -> Array:
    find_holdings(holdings, board)
    return np.stack([holdings.ownership, holdings.worth])[:, : board.width * board.height]


def play_game(random: np.random.Generator) -> PlayedGame:
    side = int(random.choice(_SIDES))
    opening = Opening(int(random.random() < 0.4), side, side, int(random.integers(1 << 62)))
    board, weights = opening.board(), load_weights()
    scratch, holdings, sampler = Board.zeroed(), Holdings.zeroed(), MoveSampler.zeroed()
    sampler.rng_state = opening.seed
    moves, policies, leads, maps = [], [], [], []
    random_dots = random.integers(7)
    while not is_decided(board):
        search = Search(board, weights, int(random.integers(1 << 62)))
        search.run(Budget(_PLAYOUTS))
        infos = search.move_infos()
        shares = np.array([info.visits + 4 * info.prior for info in infos]) ** 1.3
        shares /= shares.sum()
        policy = np.zeros(side * side)
        y, x = np.divmod([info.point for info in infos], STRIDE)
        policy[(y - MARGIN) * side + x - MARGIN] = shares
        total = np.zeros((2, side * side))
        for _ in range(_MAP_PLAYOUTS):
            copy_board(scratch, board)
            run_playout(scratch, weights.policy, sampler)
            total += _maps(scratch, holdings)
        point = infos[random.choice(len(infos), p=shares) if random.random() < 0.15 else 0].point
        if board.turn < random_dots or random.random() < 0.01:
            points = board.points[: side * side]
            free = points[(board.colour[points] == 2) & (board.line[points] >= 2)]
            point = int(random.choice(free)) if len(free) else point
        lead = np.average([info.lead for info in infos], weights=shares)
        moves.append(point)
        policies.append(policy)
        leads.append(lead if board.to_move == BLUE else -lead)
        maps.append(total / _MAP_PLAYOUTS)
        play(board, point)
    return PlayedGame(
        opening,
        np.array(moves, np.int16),
        np.array(policies, np.float16),
        np.array([*leads, final_lead(board)], np.float32),
        np.array([*maps, _maps(board, holdings)], np.float16),
    )


if __name__ == "__main__":
    folder, seed = Path(sys.argv[1]), int(sys.argv[2])
    player.warm_up()
    generator = np.random.default_rng(seed)
    for number in count():
        play_game(generator).save(folder / f"{seed}-{number:06}.npz")
