"""An account's socket, as docs/programs/api.md describes it."""

from accounts.authentication import BadToken
from games.live.news_room import NewsSubscriber
from games.lobby.news import Standing, news_between
from realtime.consumer import CLOSE_LOGGED_OUT
from realtime.hub import hub
from runtime import timestamps


class NewsConsumer(NewsSubscriber):
    has_chat = False
    _shown: Standing | None = None

    async def on_open(self) -> None:
        if self.user_id is None:
            await self.reject(BadToken(), CLOSE_LOGGED_OUT)
        else:
            hub.join_news(self)

    def on_close(self) -> None:
        hub.leave_news(self)

    async def show(self, standing: Standing) -> None:
        before, self._shown = self._shown, standing
        if before is None:
            account = {"nick": self.nick, "bot": self.is_bot, "now": timestamps.now_ms()}
            await self.send_json({"type": "me", **account, **standing.open_part()})
        else:
            for message in news_between(before, standing):
                await self.send_json(message)
