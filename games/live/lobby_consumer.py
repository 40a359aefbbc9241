"""The sockets of the site's own pages. They are no part of the public protocol."""

from pydantic import Field

from chat.consumer import ChatConsumer
from games.live.lobby_room import LobbyRoom
from games.lobby.arranging import LOBBY_PAGE
from games.lobby.readers import Reader
from kropki.serial import Json
from realtime.hub import hub
from runtime.json_input import StrictModel


class _Query(StrictModel):
    page: str = Field("/", max_length=2000)
    setting: str = Field("", max_length=100)
    queue: bool = False


class LobbyConsumer(ChatConsumer):
    """Keeps the lobby's sections fresh, or with `?page=` only the notices of another page.

    Its role is the preset whose wait the page shows, which keeps the player's place in the queue.
    """

    route = "ws/lobby/"
    room_class = LobbyRoom
    query_model = _Query

    @property
    def has_chat(self) -> bool:
        return self.reader.page == LOBBY_PAGE

    async def on_open(self) -> None:
        self.reader = Reader(self.user_id, self.language, self.query.page)
        self._shown: Json = {}
        self.take_role(self.query.setting or None)
        await super().on_open()

    def on_close(self) -> None:
        hub.linger(self.visitor._replace(role=None))

    async def show(self, view: Json) -> None:
        self.take_role(self.query.setting or (None if view["is_paused"] else view["setting"]))
        if changed := {name: part for name, part in view.items() if self._shown.get(name) != part}:
            self._shown = view
            await self.send_json({"type": "lobby", **changed})
