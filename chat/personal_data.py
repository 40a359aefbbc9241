from accounts.data_registry import Merge, UserColumn, register, table
from chat.models import Line, Member

_lines = table("chat", "chat", "text", "sent_at", "is_removed")
_markers = table("chat_read_markers", "chat", "read_up_to")

register(
    UserColumn(Line, "author", export=_lines, merge=Merge.MOVE),
    UserColumn(Member, "user", export=_markers, merge=Merge.MOVE),
)
