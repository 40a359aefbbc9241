"""The socket through which an embed follows a game. It is nobody's, and takes no request."""

from games.live.table_room import TableRoom
from games.models import Game
from kropki.serial import Json
from realtime.numbered import NumberedConsumer
from runtime import database


class EmbedConsumer(NumberedConsumer):
    route = "ws/games/<slug:id>/embed/"
    room_class = TableRoom
    is_anonymous = True

    async def admit(self, address: Json) -> str | None:
        game = Game.objects.accessible_to(None).played_here().filter(pk=address["id"])
        return address["id"] if await database.read(game.exists) else None
