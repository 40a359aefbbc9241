"""Trains the computer's network by self-play, and keeps the result if it wins a match.

Run it again with the same folder to go on. It learns on a GPU if there is one.
"""

import math
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from benchmarks.agreement import HELD_OUT
from benchmarks.common import records_in
from kropki.computer.core.compiling import compile_all
from kropki.computer.network import SHIPPED_NETWORK
from training import gating
from training.human_moves import HumanMoves
from training.run import Run, start_worker


def parse_arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the games and the checkpoint")
    parser.add_argument("--minutes", type=float, default=600)
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="for self-play")
    parser.add_argument(
        "--records", type=Path, nargs="+", default=[], help="folders of people's games, as SGF"
    )
    parser.add_argument(
        "--network",
        type=Path,
        default=SHIPPED_NETWORK,
        help="what a new run starts from and a winner replaces; random weights if it is missing",
    )
    parser.add_argument("--match-games", type=int, default=200)
    args = parser.parse_args()
    if not 0 <= args.minutes < math.inf or args.workers < 1 or args.match_games < 2:
        parser.error("It needs 0 minutes or more, a worker, and a match of 2 games or more.")
    if empty := [folder for folder in args.records if not records_in(folder)]:
        parser.error(f"There are no records in {empty[0]}.")
    return args


def human_moves_in(folders: list[Path]) -> HumanMoves:
    named = (each for folder in folders for each in records_in(folder).items())
    return HumanMoves(record for name, record in named if name not in HELD_OUT)


def wins_match(pool: Executor, challenger: Path, holder: Path, games: int) -> bool:
    pairs = pool.map(partial(gating.play_pair, challenger, holder), range(games // 2))
    leads = [lead for pair in tqdm(pairs, "Match", games // 2, disable=None) for lead in pair]
    score = gating.score_of(leads)
    print(f"It scored {score:.1%} in {len(leads)} games, by {sum(leads) / len(leads):+.1f} dots.")
    return score >= gating.MIN_SCORE


def main() -> None:
    args = parse_arguments()
    # Here, so that --help and a mistyped option are answered at once.
    from training.learner import Learner
    from training.loop import Loop

    compile_all()
    run = Run(args.folder)
    run.games.mkdir(parents=True, exist_ok=True)
    learner = Learner(args.network if args.network.exists() else None)
    if run.checkpoint.exists():
        learner.load(run.checkpoint)
    print(f"Learning on {learner.device}, with {args.workers} workers.", flush=True)
    loop = Loop(run, learner, human_moves_in(args.records))
    with ProcessPoolExecutor(args.workers, get_context("spawn"), start_worker) as pool:
        loop.train(pool, args.workers, 60 * args.minutes)
        if args.network.exists() and not wins_match(
            pool, run.latest, args.network, args.match_games
        ):
            print(f"{args.network} stays. Run this again to train further.")
        else:
            shutil.copyfile(run.latest, args.network)
            print(f"Wrote {args.network}.")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to go on.")
