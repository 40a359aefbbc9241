"""Lists the games that changed ratings, in order, and has empty ones taken out of the ratings.

A deleted account's ratings were deleted with it. Its seats are joined up again by their figures:
each game began with the rating that the one before it gave.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import Any

from django.apps.registry import Apps
from django.db import connection, migrations
from django.db.models import OuterRef, Subquery

from runtime import backfill

_NEW_RATING = 1500
_INSERT = "INSERT INTO games_ratedgame (game_id, blue_id, red_id) VALUES "


@backfill.rewriting("games_ratedgame")
def fill_rated_games(apps: Apps, schema_editor: object) -> None:
    ratings = apps.get_model("ratings", "Rating").objects
    ends = apps.get_model("games", "Event").objects.filter(
        game=OuterRef("game"), seq=OuterRef("game__seq")
    )
    rated = apps.get_model("games", "Seat").objects.filter(rating_after__isnull=False)
    # A game's last event was stored while its players' ratings were locked.
    seats = rated.annotate(end_id=Subquery(ends.values("pk"))).order_by("end_id", "game", "colour")
    own = ratings.filter(user=OuterRef("user"), variant=OuterRef("game__variant"))
    rows = seats.annotate(own_rating=Subquery(own.values("pk"))).values_list(
        *("game", "game__variant", "user", "own_rating"),
        *("rating_before", "rating_after", "was_provisional"),
        named=True,
    )
    of_deleted: defaultdict[tuple[str, int], list[int]] = defaultdict(list)

    def rating_id(seat: Any) -> int:
        if seat.own_rating:
            return int(seat.own_rating)
        is_first_game = seat.rating_before == _NEW_RATING and seat.was_provisional
        earlier = of_deleted[seat.game__variant, seat.rating_before]
        if earlier and not is_first_game:
            return earlier.pop()
        return int(ratings.create(variant=seat.game__variant).pk)

    def rated_games() -> Iterator[tuple[str | int, ...]]:
        for game_id, pair in groupby(rows.iterator(), lambda seat: seat.game):
            sides = [(seat, rating_id(seat)) for seat in pair]
            yield game_id, sides[0][1], sides[1][1]
            for seat, pk in sides:
                if not seat.user:
                    of_deleted[seat.game__variant, seat.rating_after].append(pk)

    games, total, done = rated_games(), rated.count() // 2, 0
    with connection.cursor() as cursor:
        while batch := list(islice(games, 300)):
            cursor.execute(_INSERT + ", ".join(["(%s, %s, %s)"] * len(batch)), [*chain(*batch)])
            done += len(batch)
            backfill.progressed.send(None, share=done / total)
    if rated.filter(game__is_unplayed=True).exists():
        # The server does the work, in the background.
        apps.get_model("ratings", "Recalculation").objects.create(pk=1)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_rated_games_and_dump_revisions"),
        ("ratings", "0002_recalculation"),
    ]

    operations = [migrations.RunPython(fill_rated_games, migrations.RunPython.noop)]
