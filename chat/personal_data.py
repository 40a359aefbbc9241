from django.db.models import Max, QuerySet

from accounts.data_registry import Merge, UserColumn, move, register, table
from accounts.models import User
from chat import conversations
from chat.models import Chat, Conversation, Line, Member, conversation_key
from kropki.serial import Json


def _messages(sides: QuerySet[Conversation]) -> Json:
    def lines_of(side: Conversation) -> list[object]:
        lines = Line.objects.filter(chat=side.key, is_removed=False).order_by("pk")
        return list(lines.values("author__nick", "text", "sent_at"))

    found = sides.select_related("other")
    return {
        "conversations": [{"with": each.other.nick, "messages": lines_of(each)} for each in found]
    }


def _delete_conversations(user: User) -> None:
    """The other person's lines go too, since no address would lead to them."""
    Chat.objects.filter(key__in=[each.key for each in user.conversations.all()]).delete()


def _merge_conversations(guest: User, member: User) -> None:
    """A chat's key names its two people, so its lines move to the member's chat."""
    for side in guest.conversations.all():
        if side.other != member:
            _move_conversation(side, member)
        Chat.objects.filter(key=side.key).delete()
    Conversation.objects.filter(user=guest).delete()
    Conversation.objects.filter(other=guest).delete()


def _move_conversation(side: Conversation, member: User) -> None:
    chat, _ = Chat.objects.get_or_create(key=conversation_key(member.pk, side.other_id))
    Line.objects.filter(chat=side.key).update(chat=chat)
    move(Member.objects.filter(chat=side.key), chat=chat)
    last_line_id = chat.lines.aggregate(last=Max("pk", default=0))["last"]
    for user, other in ((member, side.other), (side.other, member)):
        has_written = chat.lines.filter(author=user).exists()
        state = {"last_line_id": last_line_id, "has_written": has_written}
        Conversation.objects.update_or_create(user=user, other=other, defaults=state)
    conversations.recount(chat.key)


_lines = table("chat", "chat", "text", "sent_at", "is_removed")
_markers = table("chat_read_markers", "chat", "read_up_to")

register(
    UserColumn(Line, "author", export=_lines, merge=Merge.MOVE),
    UserColumn(Member, "user", export=_markers, merge=Merge.MOVE),
    UserColumn(
        Conversation,
        "user",
        export=_messages,
        merge=_merge_conversations,
        on_delete=_delete_conversations,
    ),
    UserColumn(Conversation, "other", export=None, merge=Merge.LEAVE),
)
