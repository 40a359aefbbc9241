"""Points and tie-breaks, as FIDE's C.07 has them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tournaments.formats.results import Meeting, Result
from tournaments.formats.tallies import Tally, tallies_of

_DRAW = 0.5


class Row(NamedTuple):
    player: int
    place: int | None
    """From 1, or None for a player who has none. Those who are equal in everything share one."""
    points: float
    direct: float
    """The points against those with as many, if all of them have met."""
    strength: float
    """Buchholz in a Swiss, and otherwise Sonneborn-Berger."""
    wins: int
    games: int
    is_annulled: bool = False
    """The player's games count for nobody."""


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
    unplaced: Collection[int] = (),
) -> list[Row]:
    """Ranks the players by their meetings with one another. The `annulled` count for nobody."""
    counted = set(players) - set(annulled)
    placed = counted - set(unplaced)
    meetings = [each for each in history if counted.issuperset(each.players)]
    if not is_swiss:
        return table_of_tallies(players, tallies_of(meetings), placed, annulled)
    points = points_by_player(meetings, bye_points=1)
    # Only where the pairings were fixed beforehand does a forfeit stand for the game.
    played = tallies_of(each for each in meetings if each.was_played)
    return _rank(players, played, points, _buchholz(players, meetings, points), placed, annulled)


def table_of_tallies(
    players: Sequence[int],
    tallies: Mapping[int, Tally],
    placed: Collection[int],
    annulled: Collection[int] = (),
) -> list[Row]:
    points = {player: tallies[player].points for player in players}
    sonneborn_berger = {
        player: sum(won * points[opponent] for opponent, won in tallies[player].scores.items())
        for player in players
    }
    return _rank(players, tallies, points, sonneborn_berger, placed, annulled)


def _rank(
    players: Sequence[int],
    tallies: Mapping[int, Tally],
    points: Mapping[int, float],
    strength: Mapping[int, float],
    placed: Collection[int],
    annulled: Collection[int],
) -> list[Row]:
    direct = _direct({player: tallies[player].scores for player in placed}, points)
    rows = (
        Row(
            player,
            None,
            points[player],
            direct.get(player, 0),
            strength[player],
            tallies[player].wins,
            tallies[player].games,
            player in annulled,
        )
        for player in players
    )
    return ranked(
        rows,
        lambda each: (not each.is_annulled, each.points, each.direct, each.strength, each.wins),
        placed,
    )


def ranked(rows: Iterable[Row], merit: Callable[[Row], Any], placed: Collection[int]) -> list[Row]:
    """Numbers the `placed` by their merit, and puts the rest last. Equal rows keep their order."""
    best_first = sorted(rows, key=merit, reverse=True)
    numbered: list[Row] = []
    for _, equal in groupby((row for row in best_first if row.player in placed), merit):
        place = len(numbered) + 1
        numbered += [each._replace(place=place) for each in equal]
    return numbered + [row._replace(place=None) for row in best_first if row.player not in placed]


def _direct(
    scores: Mapping[int, Mapping[int, float]], points: Mapping[int, float]
) -> dict[int, float]:
    tied: defaultdict[float, set[int]] = defaultdict(set)
    for player in scores:
        tied[points[player]].add(player)
    return {
        player: sum(scores[player][rival] for rival in rivals - {player})
        for rivals in tied.values()
        if all(rivals - {each} <= scores[each].keys() for each in rivals)
        for player in rivals
    }


def _buchholz(
    players: Sequence[int], history: Iterable[Meeting], points: Mapping[int, float]
) -> dict[int, float]:
    """Unplayed rounds go by article 16, in the edition of March 2026."""
    own: dict[int, list[Meeting]] = {player: [] for player in players}
    for meeting in history:
        for player in meeting.players:
            own[player].append(meeting)
    rounds = max((each.round for meetings in own.values() for each in meetings), default=0)

    def adjusted(player: int) -> float:
        """For their opponents, the rounds after a player has left count as draws."""
        kept = (each.round for each in own[player] if not each.is_forfeited_by(player))
        last = max(kept, default=0)
        forfeits_since = sum(each.round > last for each in own[player])
        return points[player] + _DRAW * (rounds - last - forfeits_since)

    scores = {player: adjusted(player) for player in own}

    def total(player: int) -> float:
        """An unplayed round counts the player's own points, up to a cap."""
        games = [
            scores[opponent] if each.was_played else min(points[player], scores[opponent])
            for each in own[player]
            if each.result and (opponent := each.opponent_of(player)) is not None
        ]
        without_opponent = rounds - sum(each.red is not None for each in own[player])
        return sum(games) + without_opponent * min(points[player], _DRAW * rounds)

    return {player: total(player) for player in own}
