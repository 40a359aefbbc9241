"""A player who will not be back: nobody is left waiting for them."""

from django.db import transaction

from accounts.models import User
from games import instants
from games.models import Departure, Invitation
from games.services import invitations, pairing
from games.services.table import Table, locked_tables
from kropki import Colour
from kropki.results import Ending, Result


@transaction.atomic
def depart(user: User, reason: str) -> None:
    """Ends the user's running games, invitations and wait. `reason` is a `Departure`."""
    departure = Departure(reason)
    # Locked, so that no game of theirs can start meanwhile.
    invitations.lock_players(user.pk)
    Invitation.objects.filter(inviter=user).withdraw(Invitation.Cause.INVITER_LEFT)
    Invitation.objects.filter(invitee=user).withdraw(Invitation.Cause.INVITEE_LEFT)
    pairing.stop_waiting(user)
    colours = dict(user.seats.filter(ended_at=None).values_list("game", "colour"))
    with locked_tables(colours, instants.now()) as tables:
        for game_id, table in tables.items():
            colour = Colour(colours[game_id])
            if not table.state.is_over and (result := _result(table, colour, departure)):
                table.end(result, cause={"reason": departure, "colour": colour})


def on_guest_left(user: User, **signal: object) -> None:
    depart(user, Departure.LOGGED_OUT)


def _result(table: Table, leaver: Colour, departure: Departure) -> Result | None:
    position = table.state.position
    if not (table.state.both_have_moved or position.stopped):
        return Result(Ending.ABORTED)
    if departure is Departure.ACCOUNT_DELETED:
        return Result(Ending.RESIGNATION, leaver.opponent)
    if not position.stopped:
        return Result(Ending.ABSENCE, leaver.opponent)
    # Rule N4: nobody loses by absence after STOP, and the stopper's opponent keeps four minutes.
    if leaver in position.stopped:
        return None
    return Result.by_lead(Ending.STOP_EXPIRED, position.board.score.lead)
