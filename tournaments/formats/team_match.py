"""Two teams, board by board. A second round has the same pairs, with the colours swapped."""

from collections.abc import Sequence
from operator import attrgetter

from tournaments.formats.results import Meeting
from tournaments.formats.standings import points_by_player


def first_round(home: Sequence[int], away: Sequence[int], boards: int | None) -> list[Meeting]:
    """The home team has Blue on the first board, and on every second one after it."""
    pairs = list(zip(home, away, strict=False))[:boards]
    return [
        Meeting(1, pair[board % 2], pair[1 - board % 2], slot=board)
        for board, pair in enumerate(pairs)
    ]


def second_round(first: Sequence[Meeting]) -> list[Meeting]:
    by_board = sorted(first, key=attrgetter("slot"))
    return [each.reversed()._replace(round=2, result=None) for each in by_board]


def score(teams: Sequence[Sequence[int]], history: Sequence[Meeting]) -> list[float]:
    points = points_by_player(history)
    return [sum(points[player] for player in team) for team in teams]
