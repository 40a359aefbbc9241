"""How often the computer plays the move that a person played, in games held out of training."""

import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.common import records_in, report
from kropki.computer.boards import board_to_search
from kropki.computer.closing import move_at
from kropki.computer.network import shipped_network
from kropki.computer.player import think
from kropki.computer.search import NUM_SYMMETRIES, Search, Tuning
from kropki.computer.thought import LEVELS
from kropki.grid import Point
from kropki.options import Variant
from kropki.position import Position
from kropki.sgf.record import Record

HELD_OUT = (
    "zagram-158271.sgf",
    "zagram-181240.sgf",
    "zagram-194948.sgf",
    "zagram-298719.sgf",
    "zagram-318442.sgf",
    "vpoints-04.sgf",
    "vpoints-08.sgf",
    "vpoints-12.sgf",
    "vpoints-16.sgf",
    "vpoints-20.sgf",
)
"""The records that training leaves out."""
MOVES = range(10, 151)
MIN_AGREEMENT = {Variant.TERRITORY: 0.35, Variant.NO_TERRITORY: 0.3}


class Agreement(NamedTuple):
    """Which first choices were the person's move."""

    search: bool
    policy: bool
    human_policy: bool


def first_glance(position: Position, recent: list[Point], human_weight: float) -> Point:
    board = board_to_search(position, recent)
    symmetry = len(recent) % NUM_SYMMETRIES
    search = Search(board, shipped_network(), symmetry, tuning=Tuning(human_weight=human_weight))
    return move_at(position, board, search.move_infos()[0].point).dot


def agreements(record: Record, level: int, seconds: float) -> Iterator[Agreement]:
    position, recent = record.opening, list[Point]()
    for number, move in enumerate(record.moves[: MOVES[-1]], 1):
        if number in MOVES and move.colour is position.to_move:
            thought = think(
                position, recent, level=level, seconds=seconds, seed=number, clock=time.process_time
            )
            yield Agreement(
                search=thought.candidates[0].move.dot == move.dot,
                policy=first_glance(position, recent, human_weight=0) == move.dot,
                human_policy=first_glance(position, recent, human_weight=1) == move.dot,
            )
        position = position.after(move)
        recent.append(move.dot)


def report_on(rules: Variant, found: list[Agreement]) -> bool:
    search, policy, human_policy = map(mean, zip(*found, strict=True))
    details = f"{len(found)} moves; policy alone {policy:.3f}, human policy {human_policy:.3f}"
    return report(f"Same move, {rules}", search, None, details, MIN_AGREEMENT[rules])


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+", help="folders of real games")
    parser.add_argument("--seconds", type=float, default=0.3, help="of processor time")
    parser.add_argument("--level", type=int, choices=LEVELS, default=LEVELS[-1])
    args = parser.parse_args()
    found: dict[Variant, list[Agreement]] = defaultdict(list)
    for folder in args.records:
        for name, record in records_in(folder).items():
            if name in HELD_OUT:
                variant = record.opening.options.variant
                found[variant] += agreements(record, args.level, args.seconds)
    if not found:
        parser.error("None of the held-out games is there.")
    are_met = [report_on(rules, each) for rules, each in found.items()]
    return int(not all(are_met))


if __name__ == "__main__":
    sys.exit(main())
