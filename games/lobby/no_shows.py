"""Aborts a game that one of two paired players does not come to, so that the other goes on."""

from typing import NamedTuple

from games.models import Game, Seat, Seek, Source
from games.play.locking import lock_game
from games.signals import notify_lobby_changed
from kropki import Colour
from kropki.results import Ending, Result

TIME_TO_COME_MS = 30_000


class NoShow(NamedTuple):
    game_id: str
    absent_id: int


def time_to_come_ms(game: Game) -> int | None:
    """How long a player may stay away from this game before it is aborted, if it ever is."""
    return TIME_TO_COME_MS if game.source == Source.PAIRING and game.moves < len(Colour) else None


def find(now: int) -> list[NoShow]:
    """The games just paired in which one player is at the table, and the other has stayed away."""
    unbegun = Seat.objects.live().filter(game__source=Source.PAIRING, game__moves__lt=len(Colour))
    absent = unbegun.filter(away_since__lte=now - TIME_TO_COME_MS, game__seats__away_since=None)
    return [NoShow(*seat) for seat in absent.values_list("game", "user")]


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
