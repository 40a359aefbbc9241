"""Starting a game against the computer, which needs no invitation."""

from django.db import transaction

from accounts import rate_limits
from accounts.models import User
from games.lobby.start import seated, start_game
from games.models import Computer, Game, StartingPosition
from games.play.refusals import GameRefusal
from games.rules.permissions import VariantNotAllowedWithComputer, may_invite
from kropki import Colour, Options
from kropki.clock import TimeControl
from runtime import timestamps
from runtime.computer.availability import check_has_computer

MAX_RUNNING_GAMES = 3


@transaction.atomic
def start(
    player: User,
    options: Options,
    control: TimeControl | None,
    *,
    colour: Colour | None,
    level: int,
    is_private: bool = False,
    starting_position: StartingPosition | None = None,
) -> Game:
    check_has_computer()
    if not may_invite(player, options.variant):
        raise VariantNotAllowedWithComputer
    # Locked, so that games started at the same moment are counted one after another.
    player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
    running = Game.objects.live().against_computer().filter(seats__user=player)
    if running.count() >= MAX_RUNNING_GAMES:
        raise GameRefusal("too-many-computer-games", count=MAX_RUNNING_GAMES)
    rate_limits.hit("invitations", str(player.pk))
    players = seated(player, colour, Computer(level))
    now = timestamps.now_ms()
    return start_game(
        options, control, players, now, is_private=is_private, starting_position=starting_position
    )
