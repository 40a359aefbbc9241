"""Players' wins, draws and losses. They are stored, since counting them would grow with play."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import OuterRef, Subquery, Sum

from accounts.models import User
from games.models import Game, HeadToHead, Seat, Total
from games.models.game import GameQuerySet
from games.models.totals import Tally
from games.ratings import locks
from kropki import Colour, Variant
from kropki.results import Result

_RESULTS = "won", "drawn", "lost"

Results = dict[str, int]
"""How many games were "won", "drawn" and "lost"."""


class _Outcome(NamedTuple):
    blue_id: int | None
    red_id: int | None
    variant: str
    is_private: bool
    winner: str | None


def result_for(colour: str, winner: str, recorded: str) -> str | None:
    """One side's key in `Results`. None if the game has no result."""
    if winner:
        return "won" if winner == colour else "lost"
    return "drawn" if recorded == "0" else None


def results_by_variant(player: User, viewer: User | None) -> dict[Variant, Results]:
    """Counts public games, and the private ones that the viewer played in.

    Whoever may see a pupil at all may see all their games.
    """
    totals, sees_all = Total.objects.filter(user=player), viewer == player or player.is_pupil
    visible = totals if sees_all else totals.filter(is_private=False)
    rows = [*visible.values_list("variant", *_RESULTS)]
    if viewer and not sees_all:
        rows += _head_to_head(player, viewer, is_private=True)
    return {variant: _sum([row for row in rows if row[0] == variant]) for variant in Variant}


def results_against(player: User, opponent: User) -> Results:
    return _sum(_head_to_head(player, opponent))


def _head_to_head(player: User, opponent: User, **only: bool) -> list[tuple[str, int, int, int]]:
    lower, higher = sorted((player.pk, opponent.pk))
    rows = HeadToHead.objects.filter(user=lower, opponent=higher, **only)
    return [*rows.values_list("variant", *(_RESULTS if player.pk == lower else _RESULTS[::-1]))]


def _sum(rows: Sequence[Sequence[Any]]) -> Results:
    return {name: sum(row[at] for row in rows) for at, name in enumerate(_RESULTS, 1)}


def game_counts(*user_ids: int) -> Counter[int]:
    totals = Total.objects.filter(user__in=user_ids).values_list("user")
    return Counter(dict(totals.annotate(games=Sum("won") + Sum("drawn") + Sum("lost"))))


def on_game_ended(game: Game, result: Result, **signal: object) -> None:
    if game.counts:
        blue, red = (seat.user_id for seat in game.sides)
        _add({_Outcome(blue, red, game.variant, game.is_private, result.winner): 1})


@contextmanager
def recounting(games: GameQuerySet) -> Iterator[None]:
    """For a block, in a transaction, that changes who played these games or whether they count."""
    # So that none of them ends, or is recounted by another, meanwhile.
    list(games.running().select_for_update().order_by("pk").values_list("pk"))
    locks.lock_shared()
    before = _outcomes_of(games)
    yield
    changes = _outcomes_of(games)
    changes.subtract(before)
    _add({outcome: change for outcome, change in changes.items() if change})


def _outcomes_of(games: GameQuerySet) -> Counter[_Outcome]:
    seats = Seat.objects.filter(game=OuterRef("pk")).values("user")
    sides = (Subquery(seats.filter(colour=colour)) for colour in Colour)
    rows = games.counted().values_list(*sides, "variant", "is_private", "winner")
    return Counter(map(_Outcome._make, rows))


def _add(changes: Mapping[_Outcome, int]) -> None:
    totals: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    pairs: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    for (blue, red, variant, is_private, winner), games in changes.items():
        for colour, user, opponent in ((Colour.BLUE, blue, red), (Colour.RED, red, blue)):
            result = "won" if winner == colour else "lost" if winner else "drawn"
            if user:
                totals[user, variant, is_private][result] += games
            if user and opponent and user < opponent:
                pairs[user, opponent, variant, is_private][result] += games
    _increment(Total, "user_id, variant, is_private", totals)
    _increment(HeadToHead, "user_id, opponent_id, variant, is_private", pairs)


def _increment(
    model: type[Tally], key_columns: str, amounts: Mapping[tuple[Any, ...], Counter[str]]
) -> None:
    """Adds to rows that may not exist yet, which `bulk_create` cannot do."""
    # In one order, so that two games that end together cannot deadlock.
    rows = [(*key, *(amounts[key][name] for name in _RESULTS)) for key in sorted(amounts)]
    if not rows:
        return
    table, places = model._meta.db_table, ", ".join(["%s"] * len(rows[0]))
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in _RESULTS)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({key_columns}, {', '.join(_RESULTS)}) VALUES ({places})"
            f" ON CONFLICT ({key_columns}) DO UPDATE SET {sums}",
            rows,
        )
