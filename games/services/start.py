from random import SystemRandom

from django.db import transaction

from accounts.models import User
from games import instants, stakes
from games.models import Game, Invitation, Seat, Seek, Terms
from games.ratings.services import ratings_of
from games.signals import announce_lobby_change
from games.state import TIME_FOR_FIRST_MOVE
from kropki import Colour, Options
from kropki.clock import TimeControl
from kropki.colours import ByColour
from kropki.notation import write_points
from kropki.starts import SetUp, set_up


@transaction.atomic
def start_game(
    options: Options,
    control: TimeControl | None,
    players: ByColour[User | None],
    now: int,
    dots: SetUp | None = None,
    *,
    is_private: bool = False,
    is_rated: bool = False,
    level: int | None = None,
) -> Game:
    """`dots` stands in for the options' set-up. A missing player is the computer, at `level`."""
    dots = dots or set_up(options, SystemRandom())
    game = Game.objects.create(
        **Terms.columns(options, control),
        is_private=is_private,
        is_rated=is_rated and stakes.can_be_rated(options, *players),
        computer=next((side for side in Colour if players.of(side) is None), ""),
        blue_set_up=write_points(dots.blue),
        red_set_up=write_points(dots.red),
        first_to_move=options.first_to_move,
        to_move=options.first_to_move,
        started_at=instants.as_datetime(now),
        deadline=now + TIME_FOR_FIRST_MOVE,
    )
    seats = [
        Seat(game=game, colour=colour, user=player, name=player.nick)
        if player
        else Seat(game=game, colour=colour, level=level)
        for colour, player in zip(Colour, players, strict=True)
    ]
    user_ids = [player.pk for player in players if player]
    if game.is_rated:
        for seat, rating in zip(seats, ratings_of(user_ids, game.variant), strict=True):
            seat.rating_before, seat.was_provisional = round(rating.value), rating.is_provisional
    Seat.objects.bulk_create(seats)
    Seek.objects.filter(user__in=user_ids).update(game=game)
    if not game.computer:
        # Another would start a second clock, at a table that the player is not looking at.
        Invitation.objects.filter(inviter__in=user_ids).withdraw(Invitation.Cause.GAME_BEGAN)
    announce_lobby_change()
    return game


def seated(player: User, colour: Colour | None, opponent: User | None) -> ByColour[User | None]:
    """With no colour asked for, it is drawn by lot."""
    is_blue = (colour or SystemRandom().choice([*Colour])) is Colour.BLUE
    return ByColour(player, opponent) if is_blue else ByColour(opponent, player)
