"""Turns games into what the network is fitted to."""

from typing import NamedTuple

import numpy as np

from kropki.computer.core.board import BLUE, EMPTY, NOBODY, RED, TERRITORY, Board
from kropki.computer.core.features import NetworkInput, encode
from kropki.computer.core.moves import play
from kropki.computer.core.nets import Nets
from kropki.computer.core.structs import Array
from training.games import PlayedGame

TD_LAMBDA = 0.9
"""A target blends the estimates of the next ten or so moves: the outcome alone is too noisy."""
_UNSEARCHED_KEPT = 0.2


class Examples(NamedTuple):
    """Positions of one size of board, with targets for the player to move.

    A person's game has only a policy, and None for the rest.
    """

    codes: Array
    policy: Array
    ownership: Array | None = None
    gains: Array | None = None
    """What each point will add to the lead."""
    gain: Array | None = None
    """What the whole board will add, by the searches that followed."""
    final_gain: Array | None = None
    """What it did add by the end of the game."""


def holdings_of(board: Board) -> Array:
    """Returns who holds each point now, 1 for Blue and -1 for Red, and what it adds to the lead."""
    points = board.points[: board.width * board.height]
    colour, dot, pool = board.colour[points], board.dot[points], board.pool[points]
    owner = np.where(pool == NOBODY, colour, pool)
    ownership = ((owner == BLUE).astype(int) - (owner == RED)) * (dot != owner)
    value = np.where(colour == EMPTY, 0.5 * (board.variant == TERRITORY), dot != NOBODY)
    return np.array([ownership, ownership * value], np.float32)


def codes_of(board: Board) -> Array:
    net_input, area = NetworkInput.zeroed(), board.width * board.height
    net_input.points[:area] = board.points[:area]
    encode(net_input, Nets.zeroed(), board, Board.zeroed())
    return net_input.codes[:area].reshape(board.height, board.width).copy()


def lambda_returns(estimates: Array) -> Array:
    """Blends each row with the later ones, by TD(λ). The last row is the outcome, and goes."""
    returns = estimates.astype(np.float32)
    for row in range(len(returns) - 2, -1, -1):
        returns[row] += TD_LAMBDA * (returns[row + 1] - returns[row])
    return returns[:-1]


def examples_of_game(game: PlayedGame) -> Examples:
    """Keeps every searched position, and a few of those that were too quiet for a search."""
    board, random = game.opening.board(), np.random.default_rng(game.opening.seed)
    is_kept = game.policies.any(axis=1) | (random.random(len(game.moves)) < _UNSEARCHED_KEPT)
    codes, held, signs = [], [], []
    for point, keep in zip(game.moves.tolist(), is_kept, strict=True):
        if keep:
            codes.append(codes_of(board))
            held.append(holdings_of(board)[1])
            signs.append(1 if board.to_move == BLUE else -1)
        play(board, point)
    sign, worth = np.array(signs, np.float32), np.array(held)
    maps, shape = lambda_returns(game.maps)[is_kept], (-1, board.height, board.width)
    return Examples(
        np.array(codes),
        game.policies[is_kept].reshape(shape),
        (sign[:, None] * maps[:, 0]).astype(np.float16).reshape(shape),
        (sign[:, None] * (maps[:, 1] - worth)).astype(np.float16).reshape(shape),
        sign * (lambda_returns(game.leads)[is_kept] - worth.sum(axis=1)),
        sign * (game.leads[-1] - worth.sum(axis=1)),
    )
