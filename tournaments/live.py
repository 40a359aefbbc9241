"""The sockets and chats of tournaments and of pairs. They are no part of the public protocol."""

import re
from typing import Literal

from django.urls import reverse

from accounts.models import User
from chat.access import Audience, may_read, register
from chat.consumer import ChatConsumer
from kropki import Colour
from kropki.serial import Json
from realtime.hub import hub
from realtime.rooms import Room, room_key
from runtime import database
from runtime.json_input import StrictModel
from runtime.scheduler import Job
from tournaments import display
from tournaments.changes import STEP_DUE, SWEEP_SECONDS
from tournaments.leader import Leader
from tournaments.models import Pairing, Tournament
from tournaments.wire import TournamentGame, TournamentStatus, TournamentVersion

_ByUser = dict[int | None, str]


def _read(tournament_id: str) -> tuple[str, str, _ByUser, _ByUser]:
    """The version, the state, the addresses of new games, and the statuses in an arena."""
    tournament = Tournament.objects.get(pk=tournament_id)
    new = tournament.pairings.filter(result="", game__days=0, game__moves__lt=len(Colour))
    games: _ByUser = {
        user_id: reverse("games:game", args=[game_id])
        for game_id, *user_ids in new.values_list("game", "blue__user", "red__user")
        for user_id in filter(None, user_ids)
    }
    entries = tournament.entries.exclude(user=None).values_list("user", "status")
    statuses: _ByUser = dict(entries) if tournament.is_pairing_arena else {}
    return display.version(tournament), tournament.state, games, statuses


class TournamentRoom(Room["TournamentConsumer"]):
    kind = "tournament"
    catch_up_seconds = SWEEP_SECONDS
    is_throttled = True
    tournament_id: str

    def join(self, socket: "TournamentConsumer") -> None:
        super().join(socket)
        self.tournament_id = socket.tournament_id
        # A pair's room has a key of its own, but changes are announced for the whole tournament.
        self.follow({room_key(TournamentRoom.kind, self.tournament_id)} - {self.key})

    async def refresh(self) -> None:
        version, state, games, arena = await database.read(_read, self.tournament_id)
        for socket in list(self.sockets):
            await socket.send_if_changed(TournamentGame(type="game", url=games.get(socket.user_id)))
            if socket.has_chat:
                await socket.send_if_changed(TournamentVersion(type="version", version=version))
            else:
                own = TournamentStatus(type="status", state=state, arena=arena.get(socket.user_id))
                await socket.send_if_changed(own)


class PairRoom(TournamentRoom):
    """Apart from its tournament's, since it has its own chat, and says who has come to the game."""

    kind = "pair"


class _Query(StrictModel):
    quiet: Literal[""] | None = None


class TournamentConsumer(ChatConsumer):
    """With `?quiet`, as at a table, it carries the player's status in place of the chat."""

    route = "ws/tournaments/<slug:tournament>/"
    room_class = TournamentRoom
    query_model = _Query

    @property
    def has_chat(self) -> bool:
        return self.query.quiet is None

    async def admit(self, address: Json) -> str | None:
        self.tournament_id: str = address["tournament"]
        room_id = str(address.get("pk", self.tournament_id))
        key = room_key(self.room_class.kind, room_id)
        return room_id if await database.read(may_read, key, self.user_id) else None


class PairConsumer(TournamentConsumer):
    route = "ws/tournaments/<slug:tournament>/pairings/<int:pk>/"
    room_class = PairRoom

    async def admit(self, address: Json) -> str | None:
        is_in_tournament = await database.read(Pairing.objects.filter(**address).exists)
        return await super().admit(address) if is_in_tournament else None


def _tournament_audience(tournament_id: str) -> Audience | None:
    found = Tournament.objects.filter(pk=tournament_id)
    if found.accessible_to(None).exists():
        return Audience()
    staff = User.objects.filter(is_staff=True).values_list("pk", flat=True)
    return Audience(dict.fromkeys(staff, ""), is_open=False) if found.exists() else None


def _pair_audience(pair_id: str) -> Audience | None:
    if not re.fullmatch("[1-9][0-9]{0,17}", pair_id):
        return None
    found = Pairing.objects.filter(
        pk=pair_id, tournament__in=Tournament.objects.accessible_to(None)
    )
    user_ids = found.values_list("blue__user", "red__user").first() or ()
    return Audience(dict.fromkeys(filter(None, user_ids), ""), is_open=False)


register(TournamentRoom.kind, _tournament_audience)
register(PairRoom.kind, _pair_audience)

_leader = Leader()
jobs = [
    Job(_leader.advance_tournaments, SWEEP_SECONDS, STEP_DUE.wake, leader_only=True),
    Job(_leader.notice_arrivals, SWEEP_SECONDS, hub.heartbeat.subscribe(), leader_only=True),
]
