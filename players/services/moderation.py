"""Reports, and what staff do about them. Each sanction is logged in the same transaction."""

from http import HTTPStatus
from typing import NamedTuple

from django.db import transaction

from accounts import rate_limits
from accounts.models import Club, DeletedAccount, User
from accounts.services import identity
from chat import services as chat
from chat.models import Line
from clubs.notifications import tell_teachers
from clubs.refusals import ClubRefusal
from clubs.services import closing
from clubs.services.members import can_lead
from games.lobby.departures import depart, set_name_in_games
from games.models import Departure, Game
from kropki.sentences import Sentence, gettext_noop
from notifications.services import notify
from players import notifications
from players.models import Profile, Report, Sanction
from runtime.errors import Refusal

Kind = Sanction.Kind
_FLAGS = {
    Kind.MUTE: {"is_muted": True},
    Kind.UNMUTE: {"is_muted": False},
    Kind.BAN: {"is_banned": True},
    Kind.UNBAN: {"is_banned": False},
}


class Subject(NamedTuple):
    """What a report is about."""

    accused: User | None
    game: Game | None = None
    line: Line | None = None


class AlreadyDone(Refusal):
    """Raised for a sanction that would change nothing, so that it is not logged twice."""

    code = "already-done"
    text = gettext_noop("That has already been done, so nothing was changed.")


def report(reporter: User, subject: Subject, reason: str, note: str) -> Report:
    rate_limits.hit("reports", str(reporter.pk))
    line = subject.line
    quote = {"quote": line.text, "quote_sent_at": line.sent_at} if line else {}
    return Report.objects.create(
        reporter=reporter, reason=reason, note=note, **subject._asdict(), **quote
    )


def set_closed(report: Report, *, is_closed: bool) -> None:
    Report.objects.filter(pk=report.pk).update(is_closed=is_closed)


@transaction.atomic
def sanction(moderator: User, target: User, kind: Sanction.Kind) -> None:
    log(moderator, target, kind)
    if kind is Kind.CLEAR_PROFILE:
        changed = Profile.objects.filter(user=target).delete()[0]
    else:
        changed = User.objects.filter(pk=target.pk).exclude(**_FLAGS[kind]).update(**_FLAGS[kind])
    if not changed:
        raise AlreadyDone
    if kind is Kind.BAN:
        depart(target, Departure.BANNED)
        identity.close_sockets(target.pk)
    elif kind is Kind.UNBAN:
        closing.reopen_for(target)


@transaction.atomic
def warn(moderator: User, target: User, text: str) -> None:
    sent = log(moderator, target, Kind.WARN, text)
    notify(notifications.WARNING, target.pk, target.get_absolute_url(), id=sent.pk)


@transaction.atomic
def set_taken_down(moderator: User, club: Club, *, is_taken_down: bool) -> None:
    kind = Kind.TAKE_DOWN_CLUB if is_taken_down else Kind.RESTORE_CLUB
    Sanction.objects.create(moderator=moderator, kind=kind, details=f"{club} ({club.pk})")
    (closing.take_down if is_taken_down else closing.restore)(club)


@transaction.atomic
def appoint(moderator: User, club: Club, nick: str) -> None:
    """Gives a leader to a club that has none. Like any entry in the log, it is not for staff."""
    leader = User.objects.with_nick(nick).first()
    if not (leader and can_lead(leader)):
        raise ClubRefusal("cannot-lead")
    log(moderator, leader, Kind.APPOINT, f"{club} ({club.pk})")
    closing.restore(club, leader)


@transaction.atomic
def rename(moderator: User, target: User, nick: str) -> None:
    log(moderator, target, Kind.RENAME, f"{target.nick} → {nick}")
    if nick == target.nick:
        raise AlreadyDone
    identity.rename(target, nick)
    set_name_in_games(target, nick)
    notify(notifications.RENAME, target.pk, target.get_absolute_url(), nick=nick)


@transaction.atomic
def remove_line(moderator: User, line: Line) -> None:
    log(moderator, line.author, Kind.REMOVE_LINE, line.text)
    if not chat.remove(line.pk):
        raise AlreadyDone


def log(
    moderator: User, target: User | DeletedAccount, kind: Sanction.Kind, details: str = ""
) -> Sanction:
    # Games that were annulled before their player became staff can still be restored.
    if isinstance(target, User) and target.is_staff and kind is not Kind.RESTORE:
        text = gettext_noop(
            "Staff cannot be sanctioned. The operator can take their rights away first."
        )
        raise Refusal(Sentence(text), "target-is-staff", HTTPStatus.FORBIDDEN)
    entry = target.sanctions.create(moderator=moderator, kind=kind, details=details)
    if isinstance(target, User):
        tell_teachers(target, entry.pk)
    return entry
