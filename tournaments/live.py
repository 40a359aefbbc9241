"""A tournament's socket: its chat, who is present, and taking players to their tables.

It is no part of the public protocol.
"""

from collections import defaultdict
from collections.abc import Set
from functools import partial
from typing import Any, Literal

from django.db.models import Q
from django.urls import re_path, reverse
from django.utils import timezone

from games.play.presence import Visitor
from games.play.refusals import GameRefusal
from kropki import Colour
from kropki.serial import Json
from realtime.consumer import CLOSE_TRY_AGAIN, BaseConsumer
from realtime.hub import hub
from runtime import database
from runtime.json_input import StrictModel
from tournaments.models import Entry, Pairing, Tournament
from tournaments.services import rounds

_sockets: set["TournamentConsumer"] = set()


class _Query(StrictModel):
    quiet: Literal[""] | None = None


class TournamentConsumer(BaseConsumer):
    """With `?quiet`, as at a table, it carries the player's status in place of the chat."""

    query_model = _Query
    game_url: str | None = None
    status: Json | None = None

    async def on_open(self) -> None:
        address = self.scope["url_route"]["kwargs"]
        self.tournament_id: str = address["tournament_id"]
        try:
            self.room = await database.read(room_for, self.user_id, **address)
        except database.UNAVAILABLE:
            return await self.reject(GameRefusal("unavailable"), CLOSE_TRY_AGAIN)
        if self.room is None:
            return await super().on_open()
        self.is_quiet = self.query.quiet is not None
        _sockets.add(self)
        return hub.join_room(self, with_chat=not self.is_quiet)

    def on_close(self) -> None:
        _sockets.discard(self)
        hub.leave_room(self)

    def on_chat_posted(self) -> None:
        hub.publish_chat(self.room)

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.user_id, nick=self.nick, room=self.room)


async def show_games() -> None:
    await _show_new_games()
    await _show_statuses()


async def _show_new_games() -> None:
    """Tells each socket of its player's live game, until both sides have moved in it."""
    if sockets := [socket for socket in _sockets if socket.user_id]:
        games = await database.read(_new_games, {socket.tournament_id for socket in sockets})
        for socket in sockets:
            if (url := games.get((socket.tournament_id, socket.user_id))) != socket.game_url:
                socket.game_url = url
                await socket.send_json({"type": "game", "url": url})


async def _show_statuses() -> None:
    """Tells each table of its tournament's state, and of its reader's status in it."""
    if sockets := [socket for socket in _sockets if socket.is_quiet]:
        readers = {(socket.tournament_id, socket.user_id) for socket in sockets}
        statuses = await database.read(_statuses, readers)
        for socket in sockets:
            if (status := statuses[socket.tournament_id, socket.user_id]) != socket.status:
                socket.status = status
                await socket.send_json({"type": "status", **status})


async def advance_tournaments() -> None:
    if hub.heartbeat.is_failing:
        return
    # So that an outage is on record before any deadline that fell within it is applied.
    await hub.heartbeat.beat_if_overdue()
    presence: defaultdict[str, set[int]] = defaultdict(set)
    for visitor in await hub.visitors.everyone(hub.heartbeat.cluster.peers) or ():
        if visitor.room and visitor.user_id:
            presence[visitor.room].add(visitor.user_id)
        if visitor.is_bot and visitor.user_id:
            presence[rounds.BOTS].add(visitor.user_id)
    if due := await database.read(rounds.due_tournaments, timezone.now(), presence):
        await database.run_in_own_thread(partial(rounds.advance_each, due, dict(presence)))


def room_for(
    user_id: int | None, tournament_id: str, pairing_id: int | str | None = None
) -> str | None:
    """The name of a tournament's chat, or of a pair's own. None if the user may not read it."""
    tournaments = Tournament.objects.accessible_to(None).filter(pk=tournament_id)
    if pairing_id is None:
        return next((each.room for each in tournaments), None)
    own = Pairing.objects.filter(Q(blue__user=user_id or 0) | Q(red__user=user_id or 0))
    return next((each.room for each in own.filter(pk=pairing_id, tournament__in=tournaments)), None)


def _new_games(tournament_ids: Set[str]) -> dict[tuple[str, int | None], str]:
    undecided = Pairing.objects.filter(tournament__in=tournament_ids, result="")
    new = undecided.filter(game__days=0, game__moves__lt=len(Colour))
    return {
        (tournament_id, user_id): reverse("games:game", args=[game_id])
        for tournament_id, game_id, *user_ids in new.values_list(
            "tournament", "game", "blue__user", "red__user"
        )
        for user_id in user_ids
    }


def _statuses(readers: Set[tuple[str, int | None]]) -> dict[tuple[str, int | None], Json]:
    tournaments = Tournament.objects.only("state", "format", "deadline").in_bulk(
        {pk for pk, _ in readers}
    )
    entries = Entry.objects.filter(tournament__in=tournaments, user__in={pk for _, pk in readers})
    statuses = {row[:2]: row[2] for row in entries.values_list("tournament", "user", "status")}
    return {
        (pk, user_id): {
            "state": tournaments[pk].state,
            "arena": statuses.get((pk, user_id or 0)) if tournaments[pk].is_pairing_arena else None,
        }
        for pk, user_id in readers
    }


_ADDRESS = (
    r"^ws/tournaments/(?P<tournament_id>[0-9A-Za-z]+)/(?:pairings/(?P<pairing_id>[0-9]{1,18})/)?$"
)
_consumer: Any = TournamentConsumer.as_asgi()
routes = [re_path(_ADDRESS, _consumer)]
