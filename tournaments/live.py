"""The sockets and chats of tournaments and of pairs. They are no part of the public protocol."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from pydantic import Field

from accounts.locales import zone_named
from accounts.models import User
from chat.access import register
from chat.consumer import ChatConsumer
from kropki import Colour
from kropki.serial import Json
from realtime.hub import hub
from realtime.messages import Request
from realtime.rooms import Room
from runtime import database
from runtime.json_input import StrictModel
from runtime.scheduler import Job
from tournaments import audiences
from tournaments.changes import STEP_DUE, SWEEP_SECONDS
from tournaments.drawing import Screen, Selection
from tournaments.leader import Leader
from tournaments.models import Pairing, Tournament
from tournaments.page_room import OpenPage, PageRoom, Reader
from tournaments.readers import undecided_of
from tournaments.versions import Version, version_of, versions_of
from tournaments.wire import TournamentGame, TournamentStatus


class _Calls(NamedTuple):
    """Where some of a tournament's players should be."""

    state: str
    games: dict[int, str]
    """Maps a user to their live game, until both sides have moved in it."""
    statuses: dict[int, str]
    """Those of the entries, while an arena is pairing."""
    pairs_until: datetime | None


def _read_calls(tournament_id: str, user_ids: Collection[int] | None) -> _Calls:
    """Of those users, or with None of everybody."""
    tournament = Tournament.objects.get(pk=tournament_id)
    if user_ids is None:
        entries = tournament.entries.exclude(user=None)
        undecided: QuerySet[Pairing] = tournament.pairings.filter(result="")
    else:
        entries = tournament.entries.filter(user__in=user_ids)
        undecided = undecided_of(tournament, user_ids)
    new = undecided.filter(game__days=0, game__moves__lt=len(Colour))
    games = {
        user_id: game_id
        for game_id, *players in new.values_list("game", "blue__user", "red__user")
        for user_id in filter(None, players)
    }
    if not tournament.is_pairing_arena:
        return _Calls(tournament.state, games, {}, None)
    statuses = dict(entries.values_list("user", "status"))
    return _Calls(tournament.state, games, statuses, tournament.deadline)


class TournamentRoom(Room["TournamentConsumer"]):
    """Sends players to their tables. It is never throttled, and only then are pages drawn."""

    kind = "tournament"
    catch_up_seconds = SWEEP_SECONDS
    _version: Version | None = None
    """When all the sockets were last brought up to date."""
    _pairs_until: datetime | None = None

    @classmethod
    async def find_stale(cls, rooms: Collection[Self]) -> Collection[Self]:
        versions = await database.read(versions_of, [room.id for room in rooms])
        now = timezone.now()
        return [
            room
            for room in rooms
            if room._version != versions.get(room.id) or (room._pairs_until or now) < now
        ]

    async def refresh(self) -> None:
        if not (sockets := self.take_outdated()):
            return
        # Forgotten meanwhile, so that catching up repeats a refresh that fails.
        version, self._version = self._version, None
        user_ids = None
        if sockets == self.sockets:
            version = await database.read(version_of, self.id)
        else:
            user_ids = {socket.user_id for socket in sockets if socket.user_id}
        calls = await database.read(_read_calls, self.id, user_ids)
        for socket in sockets:
            await socket.show_calls(calls)
        self._version = version
        if user_ids is None:
            self._pairs_until = calls.pairs_until
        if pages := PageRoom.opened.get(self.id):
            pages.redraw_for(sockets)


class PairRoom(Room["PairConsumer"]):
    """Has a pair's own chat, and says who has come to their game."""

    kind = "pair"


_Number = Annotated[int, Field(ge=0, lt=100_000)]


class _Query(StrictModel):
    quiet: Literal[""] | None = None
    screen: Screen | None = None
    zone: str = Field("", max_length=64)
    code: str = Field("", max_length=100)
    round: _Number = 0
    page: _Number = 1
    pairings: _Number = 1
    bracket: _Number = 1
    log: _Number = 1


class Visibility(Request):
    """A hidden page is sent no markup until it is shown again."""

    type: Literal["visibility"]
    is_hidden: bool
    needs_play_scope = False


class TournamentConsumer(ChatConsumer):
    """With `?quiet`, as at a table, it carries the player's status in place of a page and chat."""

    route = "ws/tournaments/<slug:tournament>/"
    room_class: ClassVar[type[Room[Any]]] = TournamentRoom
    query_model = _Query
    admits_pupils = True
    _game_id: str | None = ""
    """That of the last `game` message. It is empty before the first."""

    @property
    def has_chat(self) -> bool:
        return self.has_page and self.query.screen is None

    @property
    def has_page(self) -> bool:
        return self.query.quiet is None

    async def admit(self, address: Json) -> str | None:
        self._address = address
        opens = await database.read(_opens_for, self.user_id, address)
        return str(address.get("pk", address["tournament"])) if opens else None

    async def on_open(self) -> None:
        tournament_id, query = self._address["tournament"], self.query
        if self.room_class is not TournamentRoom:
            self.join(TournamentRoom.open(tournament_id))
        zone = zone_named(query.zone) or timezone.get_default_timezone()
        selection = Selection(**query.model_dump(include=set(Selection._fields)))
        pairing_id = self._address.get("pk")
        self.page = OpenPage(
            Reader(
                self.user_id, self.language, zone, selection, query.code, pairing_id, query.screen
            )
        )
        if self.has_page:
            self.join(PageRoom.open(tournament_id))
        await super().on_open()

    async def show_calls(self, calls: _Calls) -> None:
        if (game_id := calls.games.get(self.user_id or 0)) != self._game_id:
            self._game_id, url = game_id, None
            if game_id and not self.query.screen:
                url = reverse("games:game", args=[game_id])
                self.page.expect_to_leave()
            await self.send_json(TournamentGame(type="game", url=url))
        if not self.has_page:
            arena = calls.statuses.get(self.user_id or 0)
            await self.send_if_changed(
                TournamentStatus(type="status", state=calls.state, arena=arena)
            )

    async def _set_visibility(self, request: Visibility, arrived: int) -> None:
        self.page.is_hidden, self.page.is_behind = request.is_hidden, True

    handlers = {Visibility: _set_visibility}


class PairConsumer(TournamentConsumer):
    route = "ws/tournaments/<slug:tournament>/pairings/<int:pk>/"
    room_class = PairRoom


def _opens_for(user_id: int | None, address: Json) -> bool:
    """As the page does. Whether its chat opens too is for the chat to say."""
    user = User.objects.find(user_id)
    if not Tournament.objects.accessible_to(user).filter(pk=address["tournament"]).exists():
        return False
    if "pk" not in address:
        return True
    is_own = Q(blue__user=user_id or 0) | Q(red__user=user_id or 0)
    return Pairing.objects.filter(is_own, **address).exists()


register(TournamentRoom.kind, audiences.of_tournament)
register(PairRoom.kind, audiences.of_pair)

_leader = Leader()
jobs = [
    Job(_leader.advance_tournaments, SWEEP_SECONDS, STEP_DUE.wake, leader_only=True),
    Job(_leader.notice_arrivals, SWEEP_SECONDS, hub.heartbeat.subscribe(), leader_only=True),
]
