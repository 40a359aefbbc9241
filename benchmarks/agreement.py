"""How often the computer plays the move that a person played, in games held out of training."""

import sys
import time
from argparse import ArgumentParser
from statistics import mean

from benchmarks.common import real_records
from kropki.computer.player import think
from kropki.computer.thought import LEVELS
from kropki.grid import Grid, Point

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
MIN_AGREEMENT = 0.2
MAX_OUTER_LINE_SHARE = 0.25


def is_outer(grid: Grid, dot: Point) -> bool:
    return min(dot.x, dot.y, grid.width - 1 - dot.x, grid.height - 1 - dot.y) < 2


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.3, help="of processor time")
    parser.add_argument("--level", type=int, choices=LEVELS, default=LEVELS[-1])
    args = parser.parse_args()
    records = real_records()
    same, outer, outer_by_people = [], [], []
    for name in HELD_OUT:
        position, moves = records[name].opening, records[name].moves
        for played, move in enumerate(moves[: MOVES[-1]]):
            if played + 1 in MOVES:
                recent = [earlier.dot for earlier in moves[:played]]
                result = think(
                    position,
                    recent,
                    level=args.level,
                    seconds=args.seconds,
                    seed=played,
                    clock=time.process_time,
                )
                dot = result.candidates[0].move.dot
                same.append(dot == move.dot)
                outer.append(is_outer(position.board.grid, dot))
                outer_by_people.append(is_outer(position.board.grid, move.dot))
            position = position.after(move)
    print(f"Same move, in {len(same)} positions: {mean(same):.1%} (at least {MIN_AGREEMENT:.0%})")
    print(
        f"On the outer two lines: {mean(outer):.1%} (at most {MAX_OUTER_LINE_SHARE:.0%}); "
        f"people: {mean(outer_by_people):.1%}"
    )
    return int(mean(same) < MIN_AGREEMENT or mean(outer) > MAX_OUTER_LINE_SHARE)


if __name__ == "__main__":
    sys.exit(main())
