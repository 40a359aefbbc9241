from dataclasses import replace

from django.db import transaction

from accounts.models import User
from games.lobby import computer_games, invitations
from games.models import Computer, Departure, Game, Invitation
from games.play.refusals import GameRefusal
from kropki import Colour, Start
from kropki.computer.thought import LEVELS
from kropki.results import Ending
from kropki.serial import Json
from kropki.starts import start_of
from runtime.computer.availability import NoComputer, has_computer
from runtime.errors import Refusal


def against_computer(game: Game, player: User, level: int | None) -> Game:
    """Starts a game on the same terms. A `level` replaces the computer's."""
    colour = _colour_played(game, player)
    level = level or game.sides.of(colour.opponent).level or LEVELS[0]
    return computer_games.start(player, level=level, **_terms(game, colour))


@transaction.atomic
def rematch(game_id: str, player: User) -> Game | Invitation:
    """Invites a person on the same terms, or accepts if they asked first."""
    # Locked, so that two players who ask at once get one game.
    game = Game.objects.select_for_update().get(pk=game_id)
    colour = _colour_played(game, player)
    if refusal := refusal_of(game, colour):
        raise refusal
    if begun := Game.objects.running().filter(invitation__rematch_of=game).first():
        return begun
    if asked := Invitation.objects.open().filter(rematch_of=game).first():
        # The invitation's page warns of a second clock.
        needs_page = asked.inviter == player or invitations.timed_game_of(player, asked)
        return asked if needs_page else invitations.accept(asked.pk, player)
    if game.rematches.filter(inviter=player, status=Invitation.Status.DECLINED).exists():
        raise GameRefusal("rematch-declined")
    opponent = game.sides.of(colour.opponent).user
    return invitations.invite(
        player, invitee=opponent, is_rated=game.is_rated, rematch_of=game, **_terms(game, colour)
    )


def refusal_of(game: Game, colour: Colour) -> Refusal | None:
    """Why the player of `colour` cannot play this opponent again, if so."""
    own, opponent = game.sides.of(colour).user, game.sides.of(colour.opponent).occupant
    if isinstance(opponent, Computer):
        return None if has_computer() else NoComputer()
    if opponent is None or opponent.is_banned or game.departure == Departure.LOGGED_OUT:
        return GameRefusal("opponent-has-left")
    if own and not invitations.may_play(own, opponent):
        return GameRefusal("blocked")
    return None


def _colour_played(game: Game, player: User) -> Colour:
    colour = game.colour_of(player.pk)
    if not (colour and game.ended_at):
        raise GameRefusal("no-rematch")
    return colour


def _terms(game: Game, colour: Colour) -> Json:
    start = Start.EMPTY if game.starting_position else start_of(game.options, game.set_up.red)
    # Handicap dots are Blue's, and an aborted game is still to be played.
    keeps_colours = game.handicap or game.ending == Ending.ABORTED
    return {
        "options": replace(game.options, start=start),
        "control": game.time_control,
        "colour": colour if keeps_colours else colour.opponent,
        "is_private": game.is_private,
        "has_live_count": game.has_live_count,
        "starting_position": game.starting_position,
    }
