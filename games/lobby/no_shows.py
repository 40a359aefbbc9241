"""Aborts a game that one of two paired players does not come to, so that the other goes on."""

from games.models import Game, Seat, Seek, Source
from games.play.locking import lock_game
from games.signals import notify_lobby_changed
from kropki import Colour
from kropki.results import Ending, Result

TIME_TO_COME_MS = 30_000


def time_to_come_ms(game: Game) -> int | None:
    """How long a player may stay away from this game before it is aborted, if it ever is."""
    return TIME_TO_COME_MS if game.source == Source.PAIRING and game.moves < len(Colour) else None


def find(now: int) -> list[Seat]:
    """The seats of games just paired whose player has stayed away, while the other has come."""
    unbegun = Seat.objects.live().filter(game__source=Source.PAIRING, game__moves__lt=len(Colour))
    return list(unbegun.filter(away_since__lte=now - TIME_TO_COME_MS, game__seats__away_since=None))


def call_off(absent: Seat, now: int) -> None:
    """Aborts the game. The absent player's wait ends, and the other's goes on where it was."""
    with lock_game(absent.game_id, now) as locked:
        has_come = Seat.objects.filter(pk=absent.pk, away_since=None).exists()
        if has_come or locked.state.is_over or locked.state.both_have_moved:
            return
        locked.end(Result(Ending.ABORTED))
        seeks = Seek.objects.filter(game=absent.game_id)
        seeks.filter(user=absent.user_id).update(no_show=Seek.NoShow.OWN)
        others = seeks.exclude(user=absent.user_id)
        others.update(game=None, no_show=Seek.NoShow.OPPONENT, seen_at=now)
        notify_lobby_changed()
