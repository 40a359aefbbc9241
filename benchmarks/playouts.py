"""Playouts a processor second, tree included, beside another program on the same positions."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator

from benchmarks.common import real_records
from benchmarks.programs import Program, record_of
from kropki.computer.boards import board_of
from kropki.computer.player import warm_up
from kropki.computer.search import Budget, Search
from kropki.computer.weights import load_weights
from kropki.options import Variant
from kropki.position import Move, Position

MIN_RATIO = 5
GAMES = ("zagram-298719.sgf", "zagram-302058.sgf", "zagram-181240.sgf", "zagram-158271.sgf")
MOVES = (0, 50, 100)


def positions() -> Iterator[tuple[Position, tuple[Move, ...]]]:
    records = real_records()
    for name in GAMES:
        position, moves = records[name].opening, records[name].moves
        assert position.options.variant is Variant.TERRITORY
        assert not any(records[name].set_up)
        for number, move in enumerate(moves[: max(MOVES) + 1]):
            if number in MOVES:
                yield position, moves[:number]
            position = position.after(move)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("other", help="a command, in quotes")
    parser.add_argument("playouts", type=int, help="how many that command makes for a move")
    args = parser.parse_args()
    warm_up()
    ours = theirs = 0.0
    with Program(args.other) as other:
        for position, moves in positions():
            start = time.process_time()
            search = Search(board_of(position, [move.dot for move in moves]), load_weights())
            search.run(Budget(args.playouts))
            own_seconds = time.process_time() - start
            other.move(record_of(position.options, moves))
            other_seconds = other.seconds_per_move * other.moves - theirs
            ours, theirs = ours + own_seconds, theirs + other_seconds
            print(
                f"{position.options.width}×{position.options.height}, move {len(moves)}: "
                f"{search.playouts / own_seconds:.0f} against {args.playouts / other_seconds:.0f}"
            )
    is_met = theirs / ours >= MIN_RATIO
    print(f"Ratio: {theirs / ours:.1f} (at least {MIN_RATIO}: {'met' if is_met else 'MISSED'})")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
