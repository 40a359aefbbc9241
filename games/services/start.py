from random import SystemRandom

from django.db import transaction

from accounts.models import User
from games import instants
from games.models import Game, Seat, Terms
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
    players: ByColour[User],
    now: int,
    dots: SetUp | None = None,
    *,
    is_private: bool = False,
) -> Game:
    """`dots` stands in for the set-up that the options would give."""
    dots = dots or set_up(options, SystemRandom())
    game = Game.objects.create(
        **Terms.columns(options, control),
        is_private=is_private,
        blue_set_up=write_points(dots.blue),
        red_set_up=write_points(dots.red),
        first_to_move=options.first_to_move,
        to_move=options.first_to_move,
        started_at=instants.as_datetime(now),
        deadline=now + TIME_FOR_FIRST_MOVE,
    )
    Seat.objects.bulk_create(
        Seat(game=game, colour=colour, user=player, name=player.nick)
        for colour, player in zip(Colour, players, strict=True)
    )
    return game
