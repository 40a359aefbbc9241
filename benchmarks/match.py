"""Plays two commands against each other on territory rules, and prints the first one's score.

Each random opening is played twice, with the colours swapped. A game is counted (T6) when no
neutral point is left, and an illegal move loses it. Needs Linux, for the processor times.
"""

import math
import sys
from argparse import ArgumentParser
from random import Random
from statistics import mean
from typing import NamedTuple

from benchmarks.programs import Program, record_of
from kropki.colours import BLUE, RED, ByColour
from kropki.errors import IllegalMove
from kropki.grid import Point
from kropki.notation import read_move
from kropki.options import Options
from kropki.position import Move, Position
from kropki.variants.count import count

OPENING_DOTS = 4


class Outcome(NamedTuple):
    blue_lead: int
    moves: list[Move]
    fault: str = ""


def opening(options: Options, random: Random) -> list[Point]:
    """Returns random first dots, in the middle half of the board."""
    columns, rows = (range(side // 4, side - side // 4) for side in (options.width, options.height))
    return random.sample([Point(x, y) for x in columns for y in rows], OPENING_DOTS)


def play_game(options: Options, dots: list[Point], programs: ByColour[Program]) -> Outcome:
    position = Position.opening(options, ByColour((), ()), BLUE)
    moves: list[Move] = []
    while (counted := count(position.board, position.to_move)).neutral_points:
        mover = position.to_move
        if len(moves) < len(dots):
            move = position.judge_move(mover, dots[len(moves)])
        else:
            answer = programs.of(mover).move(record_of(options, moves))
            try:
                move = position.judge_move(mover, *read_move(answer, options.variant))
            except IllegalMove as error:
                return Outcome(-1 if mover is BLUE else 1, moves, f" {mover}: {answer}: {error}")
        moves.append(move)
        position = position.after(move)
    return Outcome(counted.lead if position.board.free else position.board.score.lead, moves)


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """Returns the 95% Wilson score interval for a share of games won."""
    prior = 1.96**2 / games
    centre = (share + prior / 2) / (1 + prior)
    half_width = math.sqrt(prior * (share * (1 - share) + prior / 4)) / (1 + prior)
    return max(0, centre - half_width), min(1, centre + half_width)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("first", help="a command, in quotes")
    parser.add_argument("second")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0, help="chooses the openings")
    parser.add_argument("--target", type=float, default=0, help="the least share, such as 0.8")
    parser.add_argument("--records", action="store_true", help="print each game as SGF")
    args = parser.parse_args()
    if args.games < 1:
        parser.error("A match has at least one game.")
    options = Options(width=args.size, height=args.size)

    leads = []
    with Program(args.first) as first, Program(args.second) as second:
        for game in range(args.games):
            colour = RED if game % 2 else BLUE
            dots = opening(options, Random(f"{args.seed} {game // 2}"))
            outcome = play_game(options, dots, ByColour(second, second).having(colour, first))
            leads.append(outcome.blue_lead if colour is BLUE else -outcome.blue_lead)
            print(f"Game {game + 1}, as {colour}: {leads[-1]:+}{outcome.fault}", flush=True)
            if args.records:
                print(record_of(options, outcome.moves))
        times = f"{first.seconds_per_move:.3f} s against {second.seconds_per_move:.3f} s"

    wins, draws = sum(lead > 0 for lead in leads), leads.count(0)
    share = (wins + draws / 2) / len(leads)
    low, high = wilson_interval(share, len(leads))
    print(f"Won {wins}, drew {draws}, lost {len(leads) - wins - draws}.", end=" ")
    print(f"Score: {share:.1%} (95% interval: {low:.0%} to {high:.0%}).")
    print(f"Mean lead: {mean(leads):+.1f}. Processor time a move: {times}.")
    return int(share < args.target)


if __name__ == "__main__":
    sys.exit(main())
