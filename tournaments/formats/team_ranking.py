"""Ranks teams by the points of their best few players."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from tournaments.formats.standings import Row


class TeamRow(NamedTuple):
    team: str
    place: int
    points: float
    counted: list[Row]
    """Best first."""


def rank(standings: Iterable[Row], teams: Mapping[int, str], size: int) -> list[TeamRow]:
    """Only players with a place count. A tie goes by the best player's points, then the next's."""
    best: defaultdict[str, list[Row]] = defaultdict(list)
    for row in sorted(standings, key=attrgetter("points"), reverse=True):
        if row.place and (team := teams.get(row.player)) and len(best[team]) < size:
            best[team].append(row)
    points = {team: [row.points for row in rows] for team, rows in best.items()}
    merit = {team: (sum(each), *each, *[0] * (size - len(each))) for team, each in points.items()}
    order = sorted(merit.values(), reverse=True)
    return [
        TeamRow(team, order.index(merit[team]) + 1, merit[team][0], best[team])
        for team in sorted(best, key=merit.__getitem__, reverse=True)
    ]
