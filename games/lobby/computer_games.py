"""Starting a game against the computer, and the level to try after it."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import User
from games.lobby.start import seated, start_game
from games.models import Computer, Game, StartingPosition
from games.play.refusals import GameRefusal
from games.rules.permissions import VariantNotAllowedWithComputer, may_invite
from kropki import Colour, Options
from kropki.clock import TimeControl
from kropki.computer.thought import LEVELS
from kropki.results import Ending
from runtime import timestamps
from runtime.computer.availability import check_has_computer, has_computer

MAX_RUNNING_GAMES = 3


class Suggestion(NamedTuple):
    winner: Colour | None
    """The result that it follows. None is a draw."""
    level: int
    reason: str


@transaction.atomic
def start(
    player: User,
    options: Options,
    control: TimeControl | None,
    *,
    colour: Colour | None,
    level: int,
    is_private: bool = False,
    has_live_count: bool | None = None,
    starting_position: StartingPosition | None = None,
) -> Game:
    check_has_computer()
    if not may_invite(player, options.variant):
        raise VariantNotAllowedWithComputer
    # Locked, so that games started at the same moment are counted one after another.
    player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
    running = Game.objects.live_of(player.pk).against_computer()
    if running.count() >= MAX_RUNNING_GAMES:
        raise GameRefusal("too-many-computer-games", count=MAX_RUNNING_GAMES)
    rate_limits.hit("invitations", str(player.pk))
    players = seated(player, colour, Computer(level))
    now = timestamps.now_ms()
    return start_game(
        options,
        control,
        players,
        now,
        is_private=is_private,
        has_live_count=has_live_count,
        starting_position=starting_position,
    )


def next_levels(game: Game, you: Colour | None) -> list[Suggestion]:
    """One for a finished game's result, or one for each result that a running game can have."""
    opponent = game.sides.of(you.opponent).occupant if you else None
    if not (you and isinstance(opponent, Computer)) or game.ending == Ending.ABORTED:
        return []
    if not has_computer():
        return []
    level = opponent.level
    possible = [
        Suggestion(you, level + 1, _("You beat level %d. The next one is stronger.") % level)
        if level + 1 in LEVELS
        else Suggestion(you, level, _("You beat the strongest level. Can you do it again?")),
        Suggestion(you.opponent, level - 1, _("A lower level may give you a closer game."))
        if level - 1 in LEVELS
        else Suggestion(you.opponent, level, _("A review shows where you could play better.")),
        Suggestion(None, level, _("This level is an even match for you.")),
    ]
    return [each for each in possible if not game.ended_at or game.winner == (each.winner or "")]
