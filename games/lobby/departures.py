"""What becomes of the games and invitations of a player, or a nick, that is gone for good."""

from django.db import transaction

from accounts.models import User
from games.lobby import pairing
from games.models import Departure, Game, Invitation
from games.play.locking import LockedGame, lock_games
from games.ratings import locks
from games.signals import player_departed, records_changed
from kropki import Colour
from kropki.results import Ending, Result
from runtime import timestamps


@transaction.atomic
def depart(user: User, departure: Departure) -> None:
    """Ends the user's running games, invitations and wait."""
    # Locked, so that no game of theirs can start meanwhile.
    User.objects.lock(user.pk)
    Invitation.objects.filter(inviter=user).withdraw(Invitation.Cause.INVITER_LEFT)
    Invitation.objects.filter(invitee=user).withdraw(Invitation.Cause.INVITEE_LEFT)
    pairing.stop_waiting(user)
    colours = dict(user.seats.filter(ended_at=None).values_list("game", "colour"))
    with lock_games(colours, timestamps.now_ms()) as locked_games:
        for game_id, locked in locked_games.items():
            colour = Colour(colours[game_id])
            if not locked.state.is_over and (result := _result(locked, colour, departure)):
                locked.end(result, cause={"reason": departure, "colour": colour})
    player_departed.send(User, user=user)


def on_guest_left(user: User, **signal: object) -> None:
    depart(user, Departure.LOGGED_OUT)


def _result(locked: LockedGame, leaver: Colour, departure: Departure) -> Result | None:
    position = locked.state.position
    ending = Ending.RESIGNATION if departure is Departure.ACCOUNT_DELETED else Ending.ABSENCE
    if not position.stopped:
        return locked.forfeit(leaver, ending)
    if ending is Ending.RESIGNATION:
        return Result(ending, leaver.opponent)
    # Rule N4: nobody loses by absence after STOP, and the stopper's opponent keeps four minutes.
    if leaver in position.stopped:
        return None
    return Result.by_lead(Ending.STOP_EXPIRED, position.board.score.lead)


def set_name_in_games(player: User, name: str) -> None:
    locks.lock_shared()
    player.seats.update(name=name)
    records_changed.send(Game, games=Game.objects.filter(seats__user=player))
