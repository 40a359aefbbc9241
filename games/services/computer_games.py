from django.db import transaction

from accounts import rates
from accounts.models import User
from games import instants
from games.models import Game
from games.refusals import Refusal
from games.rules.policy import check_computer_plays
from games.services.start import seated, start_game
from kropki import Colour, Options
from kropki.clock import TimeControl

MOST_AT_ONCE = 3


@transaction.atomic
def start(
    player: User,
    options: Options,
    control: TimeControl | None,
    *,
    colour: Colour | None,
    level: int,
    is_private: bool = False,
) -> Game:
    check_computer_plays(options.variant)
    # Locked, so that games started at the same moment are counted one after another.
    player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
    if player.seats.filter(ended_at=None).exclude(game__computer="").count() >= MOST_AT_ONCE:
        raise Refusal.because("too-many-computer-games", count=MOST_AT_ONCE)
    rates.spend("invitations", str(player.pk))
    players = seated(player, colour, None)
    return start_game(options, control, players, instants.now(), is_private=is_private, level=level)
