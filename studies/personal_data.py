from collections.abc import Iterator

from django.db.models import F, Q

from accounts.data_registry import File, Merge, UserColumn, one_by_one, register, table
from accounts.models import User
from studies import exports
from studies.access import Access
from studies.models import Member, Study


def _records(user: User) -> Iterator[File]:
    """Of the studies that they own, and of those in which they went over their own games."""
    for study in one_by_one(Study.objects.of(user).filter(Q(owner=user) | Q(owner=None))):
        yield f"studies/{study.pk}.sgf", exports.records_of(Access(study).chapters_for(user.pk))


def _end_presentations(user: User) -> None:
    Study.objects.filter(presenter=user).update(presenter=None, revision=F("revision") + 1)


_studies = table("studies", "id", "title", "description", "visibility", "saved_at")

register(
    UserColumn(Study, "owner", export=_studies, files=_records, merge=Merge.MOVE),
    UserColumn(Study, "presenter", export=None, merge=Merge.MOVE, on_delete=_end_presentations),
    UserColumn(Member, "user", export=table("study_roles", "study", "role"), merge=Merge.MOVE),
)
