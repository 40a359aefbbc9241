"""Points and tie-breaks, always worked out afresh from results."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tournaments.formats.results import Meeting, Result


class Row(NamedTuple):
    player: int
    place: int
    """From 1. Players who are equal in everything share one."""
    points: float
    direct: float
    """The points against those with as many, if all of them have met."""
    strength: float
    """Buchholz in a Swiss, and otherwise Sonneborn-Berger."""
    wins: int
    games: int
    is_annulled: bool = False


def points_by_player(history: Iterable[Meeting], bye_points: float = 0) -> defaultdict[int, float]:
    points: defaultdict[int, float] = defaultdict(float)
    for meeting in history:
        for player in meeting.players:
            points[player] += (
                bye_points if meeting.result is Result.BYE else meeting.points_of(player)
            )
    return points


def table(
    players: Sequence[int],
    history: Iterable[Meeting],
    *,
    is_swiss: bool = False,
    annulled: Collection[int] = (),
) -> list[Row]:
    """Ranks the players by their meetings with one another. The `annulled` count for nobody."""
    counted = set(players) - set(annulled)
    meetings = [each for each in history if each.result and counted.issuperset(each.players)]
    points = points_by_player(meetings, bye_points=is_swiss)
    own: defaultdict[int, list[Meeting]] = defaultdict(list)
    tied: defaultdict[float, set[int | None]] = defaultdict(set)
    for meeting in meetings:
        for player in meeting.players:
            own[player].append(meeting)
    for player in counted:
        tied[points[player]].add(player)
    met = {
        player: {player, *(each.opponent_of(player) for each in own[player])} for player in counted
    }
    mini_leagues = {
        score: rivals
        for score, rivals in tied.items()
        if all(rivals <= met[each] for each in counted & rivals)
    }

    def strength(player: int, meeting: Meeting) -> float:
        opponent = meeting.opponent_of(player)
        if is_swiss:
            return points[player if opponent is None else opponent]
        return 0 if opponent is None else meeting.points_of(player) * points[opponent]

    def row(player: int) -> Row:
        rivals = mini_leagues.get(points[player], ())
        played = [each for each in own[player] if each.result and each.result.was_played]
        return Row(
            player,
            0,
            points[player],
            sum(
                each.points_of(player) for each in own[player] if each.opponent_of(player) in rivals
            ),
            sum(strength(player, each) for each in own[player]),
            sum(each.points_of(player) == 1 for each in played),
            len(played),
            player not in counted,
        )

    return ranked(
        map(row, players),
        lambda each: (not each.is_annulled, each.points, each.direct, each.strength, each.wins),
    )


def ranked(rows: Iterable[Row], merit: Callable[[Row], Any]) -> list[Row]:
    """Sorts rows with the most merit first, and numbers them. Equal ones keep their order."""
    placed: list[Row] = []
    for _, equal in groupby(sorted(rows, key=merit, reverse=True), merit):
        place = len(placed) + 1
        placed += [each._replace(place=place) for each in equal]
    return placed
