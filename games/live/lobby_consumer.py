"""The sockets of the site's own pages. They are no part of the public protocol."""

from pydantic import Field

from games.live.lobby_room import LobbySubscriber
from games.lobby.arranging import WAITING_PAGE
from games.lobby.pairing import ANY_SETTING
from games.lobby.readers import Reader
from games.play.presence import Visitor
from kropki.serial import Json
from realtime.hub import hub
from runtime.json_input import StrictModel


class _Query(StrictModel):
    page: str = Field("/", max_length=2000)
    setting: str = Field("", max_length=100)
    queue: bool = False


class LobbyConsumer(LobbySubscriber):
    """Keeps the lobby's sections fresh, or with `?page=` only the notices of another page.

    With `&queue=1` the page shows the player's place in the queue, and so keeps it.
    """

    query_model = _Query
    reader = Reader(None, "")
    _waits_for: str | None = None

    async def on_open(self) -> None:
        page = self.query.page
        if page == WAITING_PAGE:
            self._waits_for = self.query.setting or ANY_SETTING
        self._keeps_place = self.query.queue and page != WAITING_PAGE
        self.reader = Reader(self.user_id, self.language, page)
        self._shown: Json = {}
        hub.join_lobby(self)

    def on_close(self) -> None:
        hub.leave_lobby(self)

    @property
    def visitor(self) -> Visitor:
        return super().visitor._replace(waits_for=self._waits_for)

    def on_chat_posted(self) -> None:
        hub.publish_chat(self.room)

    async def show(self, view: Json) -> None:
        if self._keeps_place:
            self._waits_for = None if view["is_paused"] else view["setting"]
        if changed := {name: part for name, part in view.items() if self._shown.get(name) != part}:
            self._shown = view
            await self.send_json({"type": "lobby", **changed})
