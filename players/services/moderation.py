"""Reports, and what staff do about them. Each sanction is logged in the same transaction."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import rates
from accounts.models import User
from accounts.services import identity
from games.chat import services as chat
from games.chat.models import Line
from games.models import Game
from games.services import invitations, pairing
from players.models import Profile, Report, Sanction

Kind = Sanction.Kind
_FLAGS = {
    Kind.MUTE: {"is_muted": True},
    Kind.UNMUTE: {"is_muted": False},
    Kind.BAN: {"is_banned": True},
    Kind.UNBAN: {"is_banned": False},
}


class Subject(NamedTuple):
    accused: User | None
    game: Game | None = None
    line: Line | None = None


class TargetIsStaff(Exception):
    def __str__(self) -> str:
        return _("Staff cannot be sanctioned. The operator can take their rights away first.")


def report(reporter: User, subject: Subject, reason: str, note: str) -> None:
    rates.spend("reports", str(reporter.pk))
    Report.objects.create(reporter=reporter, reason=reason, note=note, **subject._asdict())


def close(report: Report) -> None:
    Report.objects.filter(pk=report.pk).update(is_closed=True)


@transaction.atomic
def sanction(moderator: User, target: User, kind: Sanction.Kind) -> None:
    _log(moderator, target, kind)
    if kind is Kind.CLEAR_PROFILE:
        Profile.objects.filter(user=target).delete()
    else:
        User.objects.filter(pk=target.pk).update(**_FLAGS[kind])
    if kind is Kind.BAN:
        invitations.withdraw_all(target)
        pairing.stop_waiting(target)
        identity.close_sockets(target.pk)


@transaction.atomic
def rename(moderator: User, target: User, nick: str) -> None:
    _log(moderator, target, Kind.RENAME, f"{target.nick} → {nick}")
    identity.rename(target, nick)
    target.seats.update(name=nick)


@transaction.atomic
def remove_line(moderator: User, line: Line) -> None:
    _log(moderator, line.author, Kind.REMOVE_LINE, line.text)
    chat.remove(line.pk)


def _log(moderator: User, target: User, kind: Sanction.Kind, details: str = "") -> None:
    if target.is_staff:
        raise TargetIsStaff
    Sanction.objects.create(moderator=moderator, target=target, kind=kind, details=details)
