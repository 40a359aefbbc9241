"""Works out every rating again from the games that count, in the order in which they were rated.

It goes in short transactions and keeps its figures in drafts, so play goes on meanwhile. A game
that ends then is rated as usual, and comes last. The drafts replace the ratings once none is left.
"""

import time
from datetime import datetime
from typing import cast

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Subquery
from django_tasks import task

from games import signals
from games.models import Game, RatedGame, Seat
from games.ratings import locks
from games.ratings import services as ratings
from games.ratings.models import DraftRating, Rating, Recalculation
from kropki import Colour
from runtime import page_slots

GAMES_IN_A_PART = 100
TASK_SECONDS = 2
_COLUMNS = ("value", "deviation", "volatility", "games", "played_at")
_OUTCOME = ("game__winner", "game__ended_at", "game__is_unplayed", "game__is_annulled")
_UPDATE_SEAT = """
    UPDATE games_seat SET rating_before = %s, rating_after = %s, was_provisional = %s
    WHERE game_id = %s AND colour = %s
"""

_Figures = tuple[int | None, int | None, bool]
"""A seat's rating before and after its game, and whether it was provisional."""


@transaction.atomic
def start() -> None:
    """Call it in the transaction that changes which games count. One under way starts again."""
    locks.lock_exclusive()
    DraftRating.objects.all().delete()
    Recalculation.objects.update_or_create(pk=1, defaults={"done_up_to": 0})
    if run_part():
        run_parts.enqueue()


def resume() -> None:
    """Takes up a recalculation that a migration asked for, or whose task was given up."""
    if Recalculation.objects.exists():
        run_parts.enqueue()


@task(priority=-10)
def run_parts() -> None:
    deadline = time.monotonic() + TASK_SECONDS
    while (began := time.monotonic()) < deadline:
        if not run_part():
            return
        # Moves wait for the same lock, and must get their share of it.
        page_slots.sleep(time.monotonic() - began)
    run_parts.enqueue()


@transaction.atomic
def run_part() -> bool:
    """Returns whether there is more to do."""
    locks.lock_exclusive()
    if not (progress := Recalculation.objects.first()):
        return False
    remaining = RatedGame.objects.filter(pk__gt=progress.done_up_to).order_by("pk")
    rows = list(remaining.select_related("game").only("blue", "red", *_OUTCOME)[:GAMES_IN_A_PART])
    _store_in_seats(_replay(rows))
    if len(rows) == GAMES_IN_A_PART:
        Recalculation.objects.update(done_up_to=rows[-1].id)
        return True
    _publish_drafts()
    progress.delete()
    return False


def _replay(rows: list[RatedGame]) -> dict[tuple[str, str], _Figures]:
    """Adds the games to the drafts, and returns the figures for each game's id and colour."""
    rating_ids = {rating_id for row in rows for rating_id in (row.blue_id, row.red_id)}
    drafts = {pk: DraftRating(pk=pk) for pk in rating_ids} | DraftRating.objects.in_bulk(rating_ids)
    figures: dict[tuple[str, str], _Figures] = {}
    for row in rows:
        game, ended_at = row.game, cast(datetime, row.game.ended_at)
        blue, red = drafts[row.blue_id], drafts[row.red_id]
        if game.counts:
            winner = Colour(game.winner) if game.winner else None
            changes = ratings.add_game(blue, red, winner, ended_at)
            for colour, change in zip(Colour, changes, strict=True):
                figures[game.pk, colour] = change
        else:
            for colour, draft in zip(Colour, (blue, red), strict=True):
                was_provisional = draft.is_provisional_at(ended_at)
                figures[game.pk, colour] = round(draft.value), None, was_provisional
    DraftRating.objects.bulk_create(
        drafts.values(), update_conflicts=True, update_fields=_COLUMNS, unique_fields=["rating"]
    )
    return figures


def _store_in_seats(figures: dict[tuple[str, str], _Figures]) -> None:
    seats = Seat.objects.filter(game__in={game_id for game_id, _ in figures})
    stored = seats.values_list("game", "colour", "rating_before", "rating_after", "was_provisional")
    if changed := [seat[:2] for seat in stored if seat[2:] != figures[seat[:2]]]:
        # `bulk_update` would take longer to write its SQL than all the rest of the part.
        with connection.cursor() as cursor:
            cursor.executemany(_UPDATE_SEAT, [(*figures[seat], *seat) for seat in changed])
        games = Game.objects.filter(pk__in={game_id for game_id, _ in changed})
        signals.records_changed.send(Game, games=games)


def _publish_drafts() -> None:
    own = DraftRating.objects.filter(rating=OuterRef("pk"))
    columns = {name: Subquery(own.values(name)) for name in _COLUMNS}
    Rating.objects.filter(Exists(own)).update(**columns)
    DraftRating.objects.all().delete()
    signals.notify_lobby_changed()
