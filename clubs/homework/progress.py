"""Who has done what, in a fixed number of queries for any number of pupils and of homework."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Q, TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Membership, User
from clubs.homework.kinds import KINDS, Kind
from clubs.homework.models import Attempt, Homework


class Status(TextChoices):
    NOT_BEGUN = "not-begun", _("Not begun")
    BEGUN = "begun", _("Begun")
    DONE = "done", pgettext_lazy("homework", "Done")
    LATE = "late", _("Done late")
    NOT_SET = "not-set", _("Not required")
    """It was due before the pupil came, or all its tasks have been deleted."""


class Progress(NamedTuple):
    status: Status
    solved: int = 0

    @property
    def is_done(self) -> bool:
        return self.status in (Status.DONE, Status.LATE)

    @property
    def is_owed(self) -> bool:
        return self.status in (Status.NOT_BEGUN, Status.BEGUN)


@dataclass
class Report:
    """How far some pupils are with one piece of homework."""

    homework: Homework
    needed: int
    by_pupil: dict[int, Progress]

    @property
    def kind(self) -> Kind:
        return KINDS[self.homework.kind]

    @property
    def title(self) -> str:
        return self.kind.describe(self.homework)

    @property
    def done(self) -> int:
        return sum(each.is_done for each in self.by_pupil.values())

    @property
    def asked(self) -> int:
        return sum(each.status != Status.NOT_SET for each in self.by_pupil.values())

    @property
    def own(self) -> Progress:
        """In a report on one pupil."""
        return next(iter(self.by_pupil.values()), Progress(Status.NOT_SET))


def reports_on(homework: Iterable[Homework], pupil: User | None = None) -> list[Report]:
    """For homework of one class, and for all its pupils or one."""
    if not (pieces := list(homework)):
        return []
    club_id, only = pieces[0].club_id, Q(user=pupil) if pupil else Q()
    memberships = Membership.objects.current().filter(only, club=club_id, user__classroom=club_id)
    joined = dict(memberships.values_list("user", "joined_at"))
    needed: dict[str, int] = {}
    counted = Q()
    for name in {each.kind for each in pieces}:
        needed |= KINDS[name].needed([each for each in pieces if each.kind == name])
        counted |= Q(homework__kind=name) & KINDS[name].counted(club_id)
    attempts = Attempt.objects.filter(counted, homework__in=pieces, pupil__in=joined)
    counts = attempts.values_list("homework", "pupil").annotate(
        solved=Count("solved_at"),
        in_time=Count("pk", filter=Q(solved_at__lt=F("homework__due_at"))),
    )
    work = {(row[0], row[1]): (row[2], row[3]) for row in counts}
    return [
        Report(
            each,
            needed[each.pk],
            {
                pk: _progress(needed[each.pk] if at < each.due_at else 0, work.get((each.pk, pk)))
                for pk, at in joined.items()
            },
        )
        for each in pieces
    ]


def _progress(needed: int, work: tuple[int, int] | None) -> Progress:
    if not needed:
        return Progress(Status.NOT_SET)
    if work is None:
        return Progress(Status.NOT_BEGUN)
    solved, in_time = work
    if solved < needed:
        return Progress(Status.BEGUN, solved)
    return Progress(Status.DONE if in_time >= needed else Status.LATE, needed)
