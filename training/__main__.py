"""Learns the computer's weights afresh, from the games in KROPKI_RECORDS and from self-play."""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from benchmarks.agreement import HELD_OUT
from benchmarks.common import real_records
from kropki.computer.core.compiling import compile_all
from kropki.computer.search import OWNERSHIP_PLAYOUTS
from kropki.computer.weights import DEFAULT_WEIGHTS_PATH, Weights
from training.examples import examples_from_records
from training.policy_gradient import reinforce
from training.self_play import self_play_examples
from training.supervised import fit_network, fit_policy


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=DEFAULT_WEIGHTS_PATH)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--playout-games", type=int, default=500_000)
    parser.add_argument("--rounds", type=int, default=3, help="of self-play")
    parser.add_argument("--games", type=int, default=50, help="in each round")
    parser.add_argument("--playouts", type=int, default=400, help="for each move of self-play")
    args = parser.parse_args()
    records = [record for name, record in real_records().items() if name not in HELD_OUT]
    compile_all()
    weights, random = Weights.blank(), np.random.default_rng(args.seed)

    # The playouts do not read the ownership, so one playout will do for it here.
    loss = fit_policy(
        weights.policy, list(examples_from_records(records, weights, 1, random)), random
    )
    print(f"Fitted the playout policy to {len(records)} games. Loss: {loss:.3f}", flush=True)
    reinforce(weights.policy, args.playout_games, random)

    examples = list(examples_from_records(records, weights, OWNERSHIP_PLAYOUTS, random))
    for games in [0, *[args.games] * args.rounds]:
        for _ in range(games):
            examples += self_play_examples(weights, args.playouts, random)
        loss = fit_network(weights.network, examples, random)
        weights.save(args.output)
        print(f"Fitted the network to {len(examples)} positions. Loss: {loss:.3f}", flush=True)


if __name__ == "__main__":
    main()
