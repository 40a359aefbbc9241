from accounts.data_registry import Merge, UserColumn, register, table
from chat.models import Line

_lines = table("chat", "game", "room", "text", "sent_at", "is_removed")

register(UserColumn(Line, "author", export=_lines, merge=Merge.MOVE))
