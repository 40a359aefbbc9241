"""Whether the site has its computer opponent, which some platforms cannot install."""

from django.conf import settings

from kropki.computer.installation import is_installed
from kropki.sentences import gettext_noop
from runtime.errors import Refusal


class NoComputer(Refusal):
    code = "no-computer"
    text = gettext_noop(
        "This site runs without its computer, so it has no games against the computer,"
        " no analysis and no new reviews."
    )


def has_computer() -> bool:
    # A web worker leaves the thinking to others.
    return settings.ROLE == "web" or is_installed()


def check_has_computer() -> None:
    if not has_computer():
        raise NoComputer
