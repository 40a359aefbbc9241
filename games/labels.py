"""The site's words for the engine's terms."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import timezone
from django.utils.formats import date_format, number_format
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.models import Departure, Game, Invitation, Terms
from kropki import Colour, Start, Variant
from kropki.clock import TimeControl
from kropki.results import Ending
from kropki.scoring import recorded_lead
from kropki.sgf.facts import winner_in

COLOURS = {Colour.BLUE: _("Blue"), Colour.RED: _("Red")}
VARIANTS = {
    Variant.TERRITORY: _("Territory"),
    Variant.NO_TERRITORY: _("No territory"),
    Variant.OLD_STANDARD: _("Old standard"),
}
VARIANT_SUMMARIES = {
    Variant.TERRITORY: _("You choose when to close a realm. Pools count at the end."),
    Variant.NO_TERRITORY: _("Realms close by themselves. Press STOP when your lead is safe."),
    Variant.OLD_STANDARD: _("Realms close by themselves. Play to the end, or agree to one."),
}
LEVEL_SUMMARIES = {
    1: _("For a first game, or for a child."),
    2: _("Often overlooks a threat."),
    3: _("For those who know the basics."),
    4: _("Punishes careless moves."),
    5: _("For regular players."),
    6: _("Reads a fight several moves ahead."),
    7: _("For strong players."),
    8: _("The strongest. It takes a few seconds a move."),
}
STARTS = {
    Start.EMPTY: _("Empty board"),
    Start.CROSS: _("One cross"),
    Start.TWO_CROSSES: _("Two crosses"),
    Start.THREE_CROSSES: _("Three crosses"),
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
    Ending.ABSENCE: _("The opponent left the game"),
    Ending.ABORTED: _("Aborted, with no result"),
    Ending.FORFEIT: _("Forfeited before both players had moved"),
    Ending.STOP: _("Ended after STOP"),
    Ending.UNKNOWN: _("The record gives no reason"),
}
DEPARTURES = {
    Colour.BLUE: {
        Departure.BANNED: _("Blue was banned"),
        Departure.LOGGED_OUT: _("Blue, a guest, logged out for good"),
        Departure.ACCOUNT_DELETED: _("Blue's account was deleted"),
    },
    Colour.RED: {
        Departure.BANNED: _("Red was banned"),
        Departure.LOGGED_OUT: _("Red, a guest, logged out for good"),
        Departure.ACCOUNT_DELETED: _("Red's account was deleted"),
    },
}


def clock(control: TimeControl | None) -> str:
    if control is None:
        return gettext("no clock")
    if control.days:
        text = ngettext("%(days)d day a move", "%(days)d days a move", control.days)
        return text % {"days": control.days}
    minutes = number_format(f"{control.main / 60_000:.2f}".rstrip("0").rstrip("."))
    if control.delay:
        values = {"minutes": minutes, "seconds": control.delay // 1000}
        return gettext("%(minutes)s min, %(seconds)d s delay") % values
    values = {"minutes": minutes, "seconds": control.increment // 1000}
    return gettext("%(minutes)s min + %(seconds)d s") % values


def terms(game_terms: Terms) -> list[str]:
    """Returns labels for the board, the clock, and each term that is not the default."""
    parts = [f"{game_terms.width}×{game_terms.height}", clock(game_terms.time_control)]
    if (start := getattr(game_terms, "start", Start.EMPTY)) != Start.EMPTY:
        parts.append(STARTS[Start(start)].lower())
    if game_terms.starting_position_id:
        parts.append(gettext("from a position"))
    if game_terms.handicap:
        parts.append(gettext("handicap %(dots)d") % {"dots": game_terms.handicap})
    if game_terms.instant_win:
        parts.append(gettext("instant win at %(dots)d") % {"dots": game_terms.instant_win})
    if game_terms.has_live_count:
        parts.append(gettext("count shown"))
    if game_terms.affects_ratings:
        parts.append(gettext("rated"))
    if isinstance(game_terms, Game) and game_terms.is_annulled and not game_terms.ended_at:
        parts.append(gettext("Annulled").lower())
    if game_terms.is_private:
        parts.append(gettext("private"))
    return parts


def summary(game_terms: Terms) -> str:
    return " · ".join([str(VARIANTS[Variant(game_terms.variant)]), *terms(game_terms)])


def outcome(game: Game) -> str:
    if game.is_annulled:
        return gettext("Annulled")
    if not game.winner:
        if game.ending == Ending.ABORTED:
            return gettext("Aborted")
        return gettext("Draw") if game.result == "0" else gettext("No result")
    return _win(Colour(game.winner), game.result)


def recorded_outcome(result: str) -> str:
    """What a record's RE says. It is empty if that is no result."""
    if winner := winner_in(result):
        return _win(winner, result)
    return gettext("Draw") if recorded_lead(result) == 0 else ""


def _win(colour: Colour, result: str) -> str:
    winner, margin = COLOURS[colour], abs(recorded_lead(result) or 0)
    if not margin:
        return gettext("%(winner)s wins") % {"winner": winner}
    if margin % 1:
        values = {"winner": winner, "margin": number_format(margin)}
        return gettext("%(winner)s wins by %(margin)s dots") % values
    return ngettext(
        "%(winner)s wins by %(margin)d dot", "%(winner)s wins by %(margin)d dots", int(margin)
    ) % {"winner": winner, "margin": int(margin)}


def state(game: Game) -> str:
    return outcome(game) if game.ended_at else gettext("Game in progress")


def endings_of(game: Game) -> Mapping[Ending, object]:
    by_correspondence = {Ending.STOP_EXPIRED: _("Time ran out after STOP")}
    return ENDINGS | (by_correspondence if game.is_correspondence else {})


def ending(game: Game) -> str:
    if game.departure:
        return str(DEPARTURES[Colour(game.departed)][Departure(game.departure)])
    return str(endings_of(game)[Ending(game.ending)])


def counting_note(game: Game) -> str:
    """Why a finished game does not count, unless its ending says so."""
    if game.is_annulled:
        return gettext("Moderators annulled this game, so it does not count.")
    if game.is_unplayed and game.ending not in (Ending.ABORTED, Ending.FORFEIT):
        return gettext("It does not count as played, since a player had not moved.")
    return ""


def day(game: Game) -> str:
    """Formats a game's date in the reader's time zone, or as exactly as its record gives it."""
    if not game.is_imported:
        return date_format(timezone.localtime(game.ended_at), "j E Y")
    if not (recorded := game.imported.recorded_date):
        return gettext("date unknown")
    parts = [*map(int, recorded.split("-"))]
    return date_format(date(*[*parts, 1, 1][:3]), ("Y", "F Y", "j E Y")[len(parts) - 1])


def relative_time(moment: datetime) -> str:
    """True in every time zone, and with no seconds, which would redraw the lobby each second."""
    ahead = moment - timezone.now()
    if abs(ahead) > timedelta(minutes=1):
        return str(naturaltime(moment))
    return gettext("in a moment") if ahead > timedelta() else gettext("just now")


def invitation_outcome(invitation: Invitation) -> str:
    """Tells the inviter how an invitation ended that was not accepted."""
    if invitation.status == Invitation.Status.DECLINED:
        text = gettext("%(nick)s declined your invitation.")
    elif invitation.cause == Invitation.Cause.INVITEE_LEFT:
        text = gettext("%(nick)s has left the site, so your invitation was withdrawn.")
    elif invitation.cause == Invitation.Cause.GAME_BEGAN:
        text = gettext("Your invitation was withdrawn, because you began another game.")
    elif invitation.status == Invitation.Status.OPEN:
        text = gettext("Your invitation has expired.")
    else:
        text = gettext("This invitation was cancelled.")
    return text % {"nick": invitation.invitee}
