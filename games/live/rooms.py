"""The sockets at each table in this process. Each gets every event once, in order."""

from collections import Counter, defaultdict
from typing import Protocol

from games.live import database
from games.models import Event, Game
from games.services.heartbeat import Visitor
from games.state import Json


class Follower(Protocol):
    game_id: str
    seq: int
    """The last event that was sent to it."""

    async def forward(self, events: list[Json]) -> None: ...

    async def show_presence(self, presence: Json) -> None: ...


class Rooms:
    def __init__(self) -> None:
        self.followers: dict[str, set[Follower]] = {}

    def join(self, follower: Follower) -> None:
        self.followers.setdefault(follower.game_id, set()).add(follower)

    def leave(self, follower: Follower) -> None:
        room = self.followers.get(follower.game_id, set())
        room.discard(follower)
        if not room:
            self.followers.pop(follower.game_id, None)

    async def deliver(self, game_id: str, events: list[Json]) -> None:
        """Forwards events that may come late, twice or after a gap."""
        for follower in list(self.followers.get(game_id, ())):
            await follower.forward(events)
        await self._fill_up_to(game_id, events[-1]["seq"])

    async def catch_up(self) -> None:
        """Finds lost events with one query for the whole process."""
        if self.followers:
            for game_id, seq in await database.read(_latest_seqs, list(self.followers)):
                await self._fill_up_to(game_id, seq)

    async def show_presence(self, visitors: list[Visitor]) -> None:
        seats: defaultdict[str | None, Counter[str | None]] = defaultdict(Counter)
        for visitor in visitors:
            seats[visitor.game_id][visitor.colour] += 1
        for game_id, room in list(self.followers.items()):
            here = seats[game_id]
            presence = {"blue": here["blue"] > 0, "red": here["red"] > 0, "watching": here[None]}
            for follower in list(room):
                await follower.show_presence(presence)

    async def _fill_up_to(self, game_id: str, seq: int) -> None:
        if behind := [each for each in self.followers.get(game_id, ()) if each.seq < seq]:
            after = min(follower.seq for follower in behind)
            events = await database.read(Event.between, game_id, after, seq)
            for follower in behind:
                await follower.forward(events)


def _latest_seqs(game_ids: list[str]) -> list[tuple[str, int]]:
    return list(Game.objects.filter(pk__in=game_ids).values_list("pk", "seq"))
