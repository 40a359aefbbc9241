"""A conversation's socket. It is no part of the public protocol."""

from accounts.models import User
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

    async def admit(self, address: Json) -> str | None:
        # No token's scope covers private messages.
        if self.token or self.user_id is None:
            return None
        others = User.objects.with_nick(address["nick"]).exclude(pk=self.user_id)
        other = await database.read(others.first)
        return split_key(conversation_key(self.user_id, other.pk))[1] if other else None
