"""Calls off a game that one of two paired players does not come to, so that the other goes on."""

from collections import defaultdict
from typing import NamedTuple

from games.models import Game, Seat, Seek
from games.play.locking import lock_game
from games.signals import notify_lobby_changed
from kropki import Colour
from kropki.results import Ending, Result

TIME_TO_COME_MS = 30_000
_WATCHED_FOR_MS = 5 * 60 * 1000


class NoShow(NamedTuple):
    game_id: str
    absent_id: int


def time_to_come_ms(game: Game) -> int | None:
    """How long a player may stay away from this game before it is called off, if it ever is."""
    if game.tournament_id or game.moves >= len(Colour):
        return None
    return TIME_TO_COME_MS if Seek.objects.filter(game=game).count() == len(Colour) else None


def find(now: int) -> list[NoShow]:
    """The games just paired in which one player is at the table, and the other has stayed away."""
    seeks = Seek.objects.filter(game__isnull=False, seen_at__gt=now - _WATCHED_FOR_MS)
    paired = set(seeks.values_list("game", "user"))
    seats = Seat.objects.live().filter(game__in={game_id for game_id, _ in paired})
    unbegun = seats.filter(game__tournament_id="", game__moves__lt=len(Colour))
    tables: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    for game_id, user_id, away_since in unbegun.values_list("game", "user", "away_since"):
        if (game_id, user_id) in paired:
            tables[game_id][user_id] = away_since
    return [
        NoShow(game_id, user_id)
        for game_id, table in tables.items()
        for user_id, away_since in table.items()
        if away_since is not None and now - away_since >= TIME_TO_COME_MS and None in table.values()
    ]


def call_off(no_show: NoShow, now: int) -> None:
    """Aborts the game. The absent player's wait ends, and the other's goes on where it was."""
    with lock_game(no_show.game_id, now) as locked:
        seat = Seat.objects.filter(game=no_show.game_id, user=no_show.absent_id)
        has_come = seat.filter(away_since=None).exists()
        if has_come or locked.state.is_over or locked.state.both_have_moved:
            return
        locked.end(Result(Ending.ABORTED))
        seeks = Seek.objects.filter(game=no_show.game_id)
        seeks.filter(user=no_show.absent_id).update(no_show=Seek.NoShow.OWN)
        others = seeks.exclude(user=no_show.absent_id)
        others.update(game=None, no_show=Seek.NoShow.OPPONENT, seen_at=now)
        notify_lobby_changed()
