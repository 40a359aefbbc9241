"""Which of the computer's levels a player should try after a game against it."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.models import Computer, Game
from kropki import Colour
from kropki.computer.thought import LEVELS
from kropki.results import Ending
from runtime.computer.availability import has_computer


class Suggestion(NamedTuple):
    winner: Colour | None
    """The result that it follows. None is a draw."""
    level: int
    reason: str


def suggestions(game: Game, you: Colour | None) -> list[Suggestion]:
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
