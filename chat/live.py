"""A conversation's socket. It is no part of the public protocol."""

from accounts.models import User
from chat.access import may_read
from chat.consumer import ChatConsumer
from chat.models import CONVERSATION_KIND, conversation_key
from kropki.serial import Json
from realtime.rooms import Room, split_key
from runtime import database


class ConversationRoom(Room["ConversationConsumer"]):
    """It has nothing to show but its chat."""

    kind = CONVERSATION_KIND


class ConversationConsumer(ChatConsumer):
    route = "ws/messages/<nick>/"
    room_class = ConversationRoom
    admits_pupils = True

    async def admit(self, address: Json) -> str | None:
        # No token's scope covers private messages.
        if self.token or self.user_id is None:
            return None
        return await database.read(_room_id, self.user_id, address["nick"])


def _room_id(user_id: int, nick: str) -> str | None:
    other = User.objects.with_nick(nick).exclude(pk=user_id).first()
    key = conversation_key(user_id, other.pk) if other else ""
    return split_key(key)[1] if may_read(key, user_id) else None
