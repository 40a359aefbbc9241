"""Brackets. After its first stage, a bracket follows from the stored meetings alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tournaments.formats.results import Meeting, bye


class Match(NamedTuple):
    """`players[0]` had Blue first. A bye has one player."""

    players: tuple[int, ...]
    points: tuple[float, ...]
    games: int
    winner: int | None

    @property
    def earned_by(self) -> int | None:
        """The winner, unless both stayed away, and one goes on only to keep the bracket whole."""
        return self.winner if len(self.players) == 1 or any(self.points) else None


def first_round(seeds: Sequence[int], round_number: int) -> list[Meeting]:
    """The best seeds get the byes, and the best two can meet only in the final."""
    order = [0]
    while len(order) < len(seeds):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return [
        Meeting(round_number, seeds[high], seeds[low], None, 1, slot)
        if low < len(seeds)
        else bye(round_number, seeds[high], 1, slot)
        for slot, (high, low) in enumerate(zip(order[::2], order[1::2], strict=False))
    ]


def bracket(
    seeds: Sequence[int], history: Sequence[Meeting], games_per_match: int
) -> list[list[Match]]:
    """Returns the matches of each stage that has begun."""
    in_order = sorted((each for each in history if each.stage), key=attrgetter("stage", "slot"))
    return [
        [_match([*slot], seeds, games_per_match) for _, slot in groupby(stage, attrgetter("slot"))]
        for _, stage in groupby(in_order, attrgetter("stage"))
    ]


def next_round(
    seeds: Sequence[int], history: Sequence[Meeting], round_number: int, games_per_match: int
) -> list[Meeting]:
    """The next game of each open match, or else the next stage. None is left after the final."""
    stages = bracket(seeds, history, games_per_match)
    stage, matches = len(stages), stages[-1]
    winners = [match.winner for match in matches if match.winner is not None]
    if len(winners) < len(matches):
        return [
            Meeting(round_number, players[games % 2], players[1 - games % 2], None, stage, slot)
            for slot, (players, _, games, winner) in enumerate(matches)
            if winner is None
        ]
    pairs = (sorted(two, key=seeds.index) for two in zip(winners[::2], winners[1::2], strict=False))
    return [
        Meeting(round_number, high, low, None, stage + 1, slot)
        for slot, (high, low) in enumerate(pairs)
    ]


def reached(stages: Sequence[Sequence[Match]], history: Sequence[Meeting]) -> Counter[int]:
    """The furthest stage that each player has won their way to, or has come to a game of."""
    came = {
        (each.stage, player)
        for each in history
        for player in each.players
        if each.result and not each.is_forfeited_by(player)
    }
    furthest: Counter[int] = Counter()
    for stage, matches in enumerate(stages, 1):
        for match in matches:
            for player in match.players:
                if stage == 1 or (stage, player) in came:
                    furthest[player] = stage + (player == match.earned_by)
    return furthest


def _match(meetings: list[Meeting], seeds: Sequence[int], games_per_match: int) -> Match:
    """A tie gets one deciding game, and if that is drawn the higher seed goes on."""
    players, games = meetings[0].players, sum(each.result is not None for each in meetings)
    points = tuple(sum(each.points_of(player) for each in meetings) for player in players)
    winner = None
    if len(players) == 1 or max(points) - min(points) > max(0, games_per_match - games):
        winner = players[points.index(max(points))]
    elif games > games_per_match:
        winner = min(players, key=seeds.index)
    return Match(players, points, games, winner)
