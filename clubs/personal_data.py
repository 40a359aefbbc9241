from accounts.data_registry import Merge, UserColumn, register, table
from clubs.models import Announcement

_announcements = table("announcements", "club", "text", "made_at")

register(UserColumn(Announcement, "author", export=_announcements, merge=Merge.LEAVE))
