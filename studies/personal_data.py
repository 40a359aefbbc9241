from collections.abc import Iterator
from contextlib import suppress

from django.db.models import F, Q
from django.http import Http404

from accounts.data_registry import File, Merge, UserColumn, move, one_by_one, register, table
from accounts.models import User
from studies import exports, following
from studies.access import Access
from studies.models import Chapter, Member, Study


def _records(user: User) -> Iterator[File]:
    """Of the studies that they own, and of those in which they went over their own games."""
    for study in one_by_one(Study.objects.of(user).filter(Q(owner=user) | Q(owner=None))):
        with suppress(Http404):
            following.catch_up(study.pk)
        yield f"studies/{study.pk}.sgf", exports.records_of(Access(study).chapters_for(user.pk))


def _end_presentations(user: User) -> None:
    Study.objects.filter(presenter=user).update(presenter=None, revision=F("revision") + 1)


def _merge_roles(guest: User, member: User) -> None:
    """The member's open pages must also learn of the seats that have just become theirs."""
    move(Member.objects.filter(user=guest).exclude(study__owner=member), user=member)
    playing = Chapter.objects.filter(game__seats__user=member, game__ended_at=None)
    for affected in (
        Study.objects.filter(members__user=member),
        Study.objects.filter(game__seats__user=member),
        Study.objects.filter(pk__in=playing.values("study")),
    ):
        affected.update(revision=F("revision") + 1)


_studies = table("studies", "id", "title", "description", "visibility", "saved_at")

register(
    UserColumn(Study, "owner", export=_studies, files=_records, merge=Merge.MOVE),
    UserColumn(Study, "presenter", export=None, merge=Merge.MOVE, on_delete=_end_presentations),
    UserColumn(Member, "user", export=table("study_roles", "study", "role"), merge=_merge_roles),
)
