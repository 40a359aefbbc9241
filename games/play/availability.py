"""Whether the site has its computer opponent, which some platforms cannot install."""

from django.conf import settings

from games.models import Game
from games.play.refusals import GameRefusal
from kropki.computer.installation import is_installed


def has_computer() -> bool:
    # A web worker leaves the thinking to others.
    return settings.ROLE == "web" or is_installed()


def check_has_computer() -> None:
    if not has_computer():
        raise GameRefusal("no-computer")


def is_computer_missing(game: Game) -> bool:
    return bool(game.computer) and not has_computer()
