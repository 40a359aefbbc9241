"""How much time the site's outages owe a running game.

An outage is one row, whatever the number of games. Each gets its time back when it is next locked.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import Max, Min

from games.models import Game, Outage
from games.models.outage import MAX_WAIT_MS
from games.play.events import GameEvent
from kropki import Colour
from realtime.workers import Gap


class Interval(NamedTuple):
    outage_id: int
    began: int
    ended: int
    game_ids: frozenset[str] | None


class Refund(NamedTuple):
    duration_ms: int
    until: int


def check_games_are_writable(**signal: object) -> None:
    """Fails a heartbeat as a move would if a whole table is locked, so that it is an outage."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("LOCK games_game, games_event, games_seat IN ROW EXCLUSIVE MODE")


def record_outages(gaps: Iterable[Gap], **signal: object) -> None:
    outages = [
        Outage(began=began, ended=ended, game_ids=None if ids is None else sorted(ids))
        for began, ended, ids in gaps
    ]
    Outage.objects.bulk_create(outages, ignore_conflicts=True)


def latest_outage_id() -> int:
    return Outage.objects.aggregate(latest=Max("pk"))["latest"] or 0


def outages_after(outage_id: int) -> list[Interval]:
    """The outages with a higher id, in the order in which they began."""
    rows = Outage.objects.filter(pk__gt=outage_id).order_by("began")
    return [
        Interval(pk, began, ended, None if game_ids is None else frozenset(game_ids))
        for pk, began, ended, game_ids in rows.values_list("pk", "began", "ended", "game_ids")
    ]


def refund_for(game: Game, outages: Iterable[Interval]) -> Refund:
    """The time that these outages took from the game's present turn, overlaps counted once."""
    duration_ms, until = 0, game.refunded_until
    for outage in outages:
        # By id and not by time, because the system's clock may have been set back since.
        is_new = outage.outage_id > game.last_outage_id
        if is_new and (outage.game_ids is None or game.pk in outage.game_ids):
            duration_ms += max(0, outage.ended - max(outage.began, until))
            until = max(until, outage.ended)
    return Refund(duration_ms, until)


def has_not_returned(colour: Colour, events: Sequence[GameEvent]) -> bool:
    """Whether the player has not moved since an outage that was too long to wait through."""
    for event in reversed(events):
        if event["kind"] == "downtime" and event["time_given"] > MAX_WAIT_MS:
            return True
        if event["kind"] == "move" and event["colour"] == colour:
            return False
    return False


def games_owed_time(game_ids: Collection[str]) -> list[str]:
    """Those of the games that have a refund to come. It locks nothing."""
    running = Game.objects.running().filter(pk__in=game_ids)
    games = list(running.only("last_outage_id", "refunded_until"))
    outages = outages_after(min(game.last_outage_id for game in games)) if games else []
    return [game.pk for game in games if refund_for(game, outages).duration_ms]


def delete_refunded_outages() -> None:
    # Read first, so that a game which starts meanwhile keeps the outages that follow it.
    latest = latest_outage_id()
    oldest = Game.objects.running().aggregate(oldest=Min("last_outage_id"))["oldest"]
    refunded = Outage.objects.filter(pk__lt=latest if oldest is None else min(latest, oldest))
    # The long ones are few, and tournaments make up for them too.
    refunded.exclude(pk__in=Outage.objects.long()).delete()
