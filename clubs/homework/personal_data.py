from accounts.data_registry import Merge, UserColumn, register, table
from clubs.homework.models import Attempt

_attempts = table(
    "homework", "homework__kind", "homework__due_on", "task", "helped_at", "solved_at"
)

register(UserColumn(Attempt, "pupil", export=_attempts, merge=Merge.LEAVE))
