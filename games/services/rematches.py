from dataclasses import replace

from django.db import transaction

from accounts.models import User
from games.models import Game, Invitation
from games.refusals import Refusal
from games.services import invitations
from kropki import Start


@transaction.atomic
def rematch(game_id: str, player: User) -> Game | Invitation:
    """Invites on the same terms with colours swapped, or accepts if the opponent asked first."""
    # Locked, so that two players who ask at once get one game.
    game = Game.objects.select_for_update().get(pk=game_id)
    colour = game.colour_of(player.pk)
    opponent = game.sides.of(colour.opponent).user if colour else None
    if not (colour and opponent and game.ended_at):
        raise Refusal.because("no-rematch")
    if begun := Game.objects.running().filter(invitation__rematch_of=game).first():
        return begun
    if asked := Invitation.objects.open().filter(rematch_of=game).first():
        return asked if asked.inviter == player else invitations.accept(asked.pk, player)
    # A game keeps its set-up dots, and only its invitation knows what chose them.
    start = Invitation.objects.filter(game=game).values_list("start", flat=True).first()
    return invitations.invite(
        player,
        replace(game.options, start=Start(start or Start.EMPTY)),
        game.time_control,
        colour=colour.opponent,
        invitee=opponent,
        is_private=game.is_private,
        is_rated=game.is_rated,
        rematch_of=game,
    )
