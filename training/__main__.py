"""Learns the computer's weights afresh, from the games in KROPKI_RECORDS and from self-play."""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from benchmarks.agreement import HELD_OUT
from benchmarks.common import real_records
from kropki.computer.core.compiling import compile_all
from kropki.computer.search import FORECAST_PLAYOUTS
from kropki.computer.weights import SHIPPED, Weights
from training.fitting import fit_network, fit_policy
from training.lessons import lessons_from
from training.reinforcing import reinforce
from training.self_play import lessons_from_a_game


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--playout-games", type=int, default=500_000)
    parser.add_argument("--rounds", type=int, default=3, help="of self-play")
    parser.add_argument("--games", type=int, default=50, help="in each round")
    parser.add_argument("--playouts", type=int, default=400, help="for each move of self-play")
    given = parser.parse_args()
    records = [record for name, record in real_records().items() if name not in HELD_OUT]
    compile_all()
    weights, random = Weights.blank(), np.random.default_rng(given.seed)

    # The playouts do not read the forecast, so one playout will do for it here.
    loss = fit_policy(weights.policy, list(lessons_from(records, weights, 1, random)), random)
    print(f"The playouts have studied {len(records)} games. Loss: {loss:.3f}", flush=True)
    reinforce(weights.policy, given.playout_games, random)

    lessons = list(lessons_from(records, weights, FORECAST_PLAYOUTS, random))
    for games in [0, *[given.games] * given.rounds]:
        for _ in range(games):
            lessons += lessons_from_a_game(weights, given.playouts, random)
        loss = fit_network(weights.network, lessons, random)
        weights.save(given.output)
        print(f"The network has studied {len(lessons)} positions. Loss: {loss:.3f}", flush=True)


if __name__ == "__main__":
    main()
