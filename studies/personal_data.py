from collections.abc import Iterator

from accounts.data_registry import File, Merge, UserColumn, one_by_one, register, table
from accounts.models import User
from kropki.sgf.writer import write
from kropki.tree_json import unpacked
from studies.models import Study


def _records(owner: User) -> Iterator[File]:
    for study in one_by_one(owner.studies.all()):
        yield f"studies/{study.pk}.sgf", [write(unpacked(study.tree)).encode()]


_studies = table("studies", "id", "title", "saved_at")

register(UserColumn(Study, "owner", export=_studies, files=_records, merge=Merge.MOVE))
