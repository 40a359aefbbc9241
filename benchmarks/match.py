"""Plays two commands against each other, and prints the first one's score.

Each random opening is played twice, with the colours swapped. On territory rules a game is counted
when no neutral point is left. An illegal move loses.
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
from kropki.notation import read_turn, write_point
from kropki.options import Options, Variant
from kropki.position import Position, Turn
from kropki.variants.count import count

OPENING_DOTS = 4


class Outcome(NamedTuple):
    blue_lead: int
    turns: list[Turn]
    fault: str = ""


def opening(options: Options, random: Random) -> list[Point]:
    """Returns random first dots, in the middle half of the board."""
    columns, rows = (range(side // 4, side - side // 4) for side in (options.width, options.height))
    return random.sample([Point(x, y) for x in columns for y in rows], OPENING_DOTS)


def final_lead(position: Position) -> int | None:
    """Returns Blue's lead if the game is over, or is ready for the count (T6)."""
    if position.result:
        return position.board.score.lead
    if position.options.variant is not Variant.TERRITORY:
        return None
    counted = count(position.board, position.to_move)
    return None if counted.neutral_points else counted.lead


def play_game(options: Options, dots: list[Point], programs: ByColour[Program]) -> Outcome:
    position = Position.opening(options, ByColour((), ()), BLUE)
    turns: list[Turn] = []
    while (lead := final_lead(position)) is None:
        mover = position.to_move
        if len(turns) < len(dots):
            answer = write_point(dots[len(turns)])
        else:
            answer = programs.of(mover).move(record_of(options, turns))
        try:
            turns.append(read_turn(answer, position, mover))
        except IllegalMove as error:
            return Outcome(-1 if mover is BLUE else 1, turns, f" {mover}: {answer}: {error}")
        position = position.after(turns[-1])
    return Outcome(lead, turns)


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
    parser.add_argument("--size", type=int, nargs="+", default=[15], help="a side, or both sides")
    parser.add_argument("--variant", type=Variant, choices=Variant, default=Variant.TERRITORY)
    parser.add_argument("--seed", type=int, default=0, help="chooses the openings")
    parser.add_argument("--target", type=float, default=0, help="the least share, such as 0.8")
    parser.add_argument("--records", action="store_true", help="print each game as SGF")
    args = parser.parse_args()
    if args.games < 1:
        parser.error("A match has at least one game.")
    options = Options(args.variant, args.size[0], args.size[-1])

    leads = []
    with Program(args.first) as first, Program(args.second) as second:
        for game in range(args.games):
            colour = RED if game % 2 else BLUE
            dots = opening(options, Random(f"{args.seed} {game // 2}"))
            outcome = play_game(options, dots, ByColour(second, second).having(colour, first))
            leads.append(outcome.blue_lead if colour is BLUE else -outcome.blue_lead)
            print(f"Game {game + 1}, as {colour}: {leads[-1]:+}{outcome.fault}", flush=True)
            if args.records:
                print(record_of(options, outcome.turns))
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
