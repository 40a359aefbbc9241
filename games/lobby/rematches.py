from dataclasses import replace

from django.db import transaction

from accounts.models import User
from games.lobby import computer_games, invitations
from games.models import Computer, Game, Invitation
from games.play.refusals import GameRefusal
from kropki import Start
from kropki.results import Ending
from kropki.serial import Json
from kropki.starts import start_of


@transaction.atomic
def rematch(game_id: str, player: User, level: int | None = None) -> Game | Invitation:
    """Invites on the same terms, or accepts if the opponent asked first.

    A `level` replaces the computer's, and means nothing in a game between people.
    """
    # Locked, so that two players who ask at once get one game.
    game = Game.objects.select_for_update().get(pk=game_id)
    colour = game.colour_of(player.pk)
    if not (colour and game.ended_at):
        raise GameRefusal("no-rematch")
    opponent = game.sides.of(colour.opponent).occupant
    start = Start.EMPTY if game.position else start_of(game.options, game.set_up.red)
    options = replace(game.options, start=start)
    # Handicap dots are Blue's, and an aborted game is still to be played.
    keeps_colours = game.handicap or game.ending == Ending.ABORTED
    terms: Json = {
        "colour": colour if keeps_colours else colour.opponent,
        "is_private": game.is_private,
        "position": game.position,
    }
    if isinstance(opponent, Computer):
        return computer_games.start(
            player, options, game.time_control, level=level or opponent.level, **terms
        )
    if opponent is None:
        raise GameRefusal("blocked")
    if begun := Game.objects.running().filter(invitation__rematch_of=game).first():
        return begun
    if asked := Invitation.objects.open().filter(rematch_of=game).first():
        return asked if asked.inviter == player else invitations.accept(asked.pk, player)
    if game.rematches.filter(inviter=player, status=Invitation.Status.DECLINED).exists():
        raise GameRefusal("rematch-declined")
    terms |= {"invitee": opponent, "is_rated": game.is_rated, "rematch_of": game}
    return invitations.invite(player, options, game.time_control, **terms)
