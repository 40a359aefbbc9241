from accounts.data_registry import Merge, UserColumn, register, table
from realtime.models import LastVisit

_visit = table("last_visit", "is_online", "changed_at")

register(UserColumn(LastVisit, "user", export=_visit, merge=Merge.LEAVE))
