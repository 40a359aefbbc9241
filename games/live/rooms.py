"""The sockets at each table in this process. Each gets every event once, in order."""

from collections import defaultdict

from games.live import database
from games.live.sockets import Socket
from games.models import Event, Game
from games.services.heartbeat import Attendance, Visitor
from kropki import Colour
from kropki.serial import Json

MOST_WATCHERS_NAMED = 20


class Follower(Socket):
    game_id = ""
    seq = 0
    """The last event that was sent to it."""

    async def forward(self, events: list[Json]) -> None:
        raise NotImplementedError

    async def show_presence(self, presence: Json) -> None:
        raise NotImplementedError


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

    async def show_presence(self, attendance: Attendance) -> None:
        by_game: defaultdict[str | None, list[Visitor]] = defaultdict(list)
        for visitor in attendance.visitors:
            by_game[visitor.game_id].append(visitor)
        for game_id, room in list(self.followers.items()):
            away_since = {side: attendance.away_since.get((game_id, side)) for side in Colour}
            presence = _presence(by_game[game_id]) | {"away_since": away_since}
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


def _presence(visitors: list[Visitor]) -> Json:
    onlookers = [visitor.nick for visitor in visitors if not visitor.colour]
    nicks = sorted({nick for nick in onlookers if nick})
    return {
        **{side: any(visitor.colour == side for visitor in visitors) for side in Colour},
        "watching": len(nicks) + onlookers.count(None),
        "watchers": nicks[:MOST_WATCHERS_NAMED],
    }
