"""How often the computer plays the move that a person played, in games held out of training."""

import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.common import records_in, report
from kropki.computer.player import think
from kropki.computer.thought import LEVELS
from kropki.grid import Point
from kropki.options import Variant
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


def agreements(record: Record, level: int, seconds: float) -> Iterator[bool]:
    position, recent = record.opening, list[Point]()
    for number, move in enumerate(record.moves[: MOVES[-1]], 1):
        if number in MOVES and move.colour is position.to_move:
            thought = think(
                position, recent, level=level, seconds=seconds, seed=number, clock=time.process_time
            )
            yield thought.candidates[0].move.dot == move.dot
        position = position.after(move)
        recent.append(move.dot)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+", help="folders of real games")
    parser.add_argument("--seconds", type=float, default=0.3, help="of processor time")
    parser.add_argument("--level", type=int, choices=LEVELS, default=LEVELS[-1])
    args = parser.parse_args()
    found: dict[Variant, list[bool]] = defaultdict(list)
    for folder in args.records:
        for name, record in records_in(folder).items():
            if name in HELD_OUT:
                variant = record.opening.options.variant
                found[variant] += agreements(record, args.level, args.seconds)
    if not found:
        parser.error("None of the held-out games is there.")
    are_met = [
        report(f"Same move, {rules}", mean(same), None, f"{len(same)} moves", MIN_AGREEMENT[rules])
        for rules, same in found.items()
    ]
    return int(not all(are_met))


if __name__ == "__main__":
    sys.exit(main())
