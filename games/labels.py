"""The site's words for the engine's terms."""

from django.utils.formats import number_format
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.models import Game, Invitation, Terms
from kropki import Colour, Start, Variant
from kropki.clock import TimeControl
from kropki.results import Ending

COLOURS = {Colour.BLUE: _("Blue"), Colour.RED: _("Red")}
VARIANTS = {
    Variant.TERRITORY: _("Territory"),
    Variant.NO_TERRITORY: _("No territory"),
    Variant.OLD_STANDARD: _("Old standard"),
}
VARIANT_GISTS = {
    Variant.TERRITORY: _("You choose when to close a realm. Pools count at the end."),
    Variant.NO_TERRITORY: _("Realms close by themselves. Press STOP when your lead is safe."),
    Variant.OLD_STANDARD: _("Realms close by themselves. Play to the end, or agree to one."),
}
STARTS = {
    Start.EMPTY: _("Empty board"),
    Start.CROSS: _("One cross"),
    Start.FOUR_CROSSES: _("Four crosses"),
}
ENDINGS = {
    Ending.FULL_BOARD: _("The board is full"),
    Ending.INSTANT_WIN: _("Instant win"),
    Ending.COUNT: _("Counted by agreement"),
    Ending.AGREED_END: _("Ended by agreement"),
    Ending.BOTH_STOPPED: _("Both pressed STOP"),
    Ending.STOP_EXPIRED: _("Four minutes passed after STOP"),
    Ending.AGREED_DRAW: _("Draw by agreement"),
    Ending.RESIGNATION: _("Resignation"),
    Ending.TIME: _("Time ran out"),
    Ending.ABSENCE: _("The opponent stayed away"),
    Ending.ABORTED: _("Called off before it began"),
    Ending.UNKNOWN: _("As the record says"),
}


def clock(control: TimeControl | None) -> str:
    if control is None:
        return gettext("no clock")
    minutes = number_format(f"{control.main / 60_000:.2f}".rstrip("0").rstrip("."))
    if control.delay:
        values = {"minutes": minutes, "seconds": control.delay // 1000}
        return gettext("%(minutes)s min, %(seconds)d s delay") % values
    return f"{minutes} min + {control.increment // 1000} s"


def terms(of: Terms) -> list[str]:
    """The board and the clock, then whatever else is not the usual."""
    parts = [f"{of.width}×{of.height}", clock(of.time_control)]
    if isinstance(of, Invitation) and of.start != Start.EMPTY:
        parts.append(STARTS[Start(of.start)].lower())
    if of.handicap:
        parts.append(gettext("handicap %(dots)d") % {"dots": of.handicap})
    if of.instant_win:
        parts.append(gettext("instant win at %(dots)d") % {"dots": of.instant_win})
    if of.affects_ratings:
        parts.append(gettext("rated"))
    if of.is_private:
        parts.append(gettext("private"))
    return parts


def outcome(game: Game) -> str:
    if not game.winner:
        if game.ending == Ending.ABORTED:
            return gettext("Aborted")
        return gettext("Draw") if game.result == "0" else gettext("No result")
    winner = COLOURS[Colour(game.winner)]
    margin = game.result.partition("+")[2]
    if not margin.isdecimal():
        return gettext("%(winner)s wins") % {"winner": winner}
    return ngettext(
        "%(winner)s wins by %(margin)d dot", "%(winner)s wins by %(margin)d dots", int(margin)
    ) % {"winner": winner, "margin": int(margin)}
