from accounts.data_registry import Merge, UserColumn, register, table
from clubs.pupils.models import Batch, FormerPupil, Pupil, Release

_batches = table("batches_for_pupils", "kind", "size", "created_at")

register(
    UserColumn(Pupil, "user", export=table("pupil", "real_name"), merge=Merge.LEAVE),
    UserColumn(Release, "user", export=table("release", "created_at"), merge=Merge.LEAVE),
    UserColumn(Release, "teacher", export=None, merge=Merge.LEAVE),
    UserColumn(FormerPupil, "user", export=table("former_pupil", "released_at"), merge=Merge.LEAVE),
    UserColumn(Batch, "teacher", export=_batches, merge=Merge.LEAVE),
)
