"""Keeps the open pages of a tournament, and of its pairs, up to date."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cache, partial
from itertools import chain
from time import monotonic
from typing import NamedTuple, Protocol, Self

from django.utils import timezone, translation

from games.models import Game
from realtime.consumer import encode_json
from realtime.rooms import Room
from realtime.sockets import OpenSocket
from runtime import database
from runtime.id_lists import among
from tournaments import readers
from tournaments.drawing import Drawing, Parts, Screen, Selection, boards
from tournaments.models import Tournament
from tournaments.wire import TournamentParts

# A room rests this many times as long as its refresh took, so a large one is refreshed less often.
_REST_FACTOR = 15
_MAX_REST_SECONDS = 5
_LEAVING_SECONDS = 10


class Reader(NamedTuple):
    user_id: int | None
    language: str
    zone: tzinfo
    selection: Selection = Selection()
    code: str = ""
    pairing_id: int | None = None
    """Set on a pair's page."""
    screen: Screen | None = None


class Content(NamedTuple):
    """What a reader's page shows, and what besides a new version outdates it."""

    parts: Parts
    board_ids: Collection[str] = ()
    other_game_id: str | None = None
    expires_at: datetime | None = None


@dataclass
class OpenPage:
    reader: Reader
    content: Content = field(default_factory=lambda: Content({}))
    sent: Parts = field(default_factory=dict)
    is_behind: bool = False
    """Whether its content is to be drawn again."""
    is_hidden: bool = False
    _leaves_by: float = 0

    @property
    def is_read(self) -> bool:
        return not self.is_hidden and monotonic() >= self._leaves_by

    def expect_to_leave(self) -> None:
        """Spares the lists to a player who is on the way to their table."""
        self._leaves_by = monotonic() + _LEAVING_SECONDS

    def take_changes(self, drawn_boards: Parts) -> Parts:
        shown = self.content.parts | (drawn_boards if self.content.board_ids else {})
        before, self.sent = self.sent, shown
        return {name: markup for name, markup in shown.items() if before.get(name) != markup}


class PageSocket(OpenSocket, Protocol):
    page: OpenPage

    async def send_text(self, text: str) -> None: ...


class PageRoom(Room[PageSocket]):
    """No message tells it of a move, which would slow every move. It looks once a second."""

    kind = "tournament_page"
    is_throttled = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._rests_until = 0.0
        self._seqs: dict[str, int] = {}
        """How far the game on each board had got when it was last sent."""

    def redraw_for(self, sockets: Iterable[PageSocket]) -> None:
        for socket in sockets:
            socket.page.is_behind = True
        self.mark_stale()

    @classmethod
    async def find_stale(cls, rooms: Collection[Self]) -> Collection[Self]:
        pages = {room: each for room in rooms if (each := [s.page for s in room._reading()])}
        followed = {pk for room in pages for pk in room._seqs}
        others = (page.content.other_game_id for each in pages.values() for page in each)
        followed.update(filter(None, others))
        seqs = await database.read(_seqs_of_running, followed) if followed else {}
        now = timezone.now()
        for page in chain(*pages.values()):
            other_game_id, expires_at = page.content.other_game_id, page.content.expires_at
            if (other_game_id and other_game_id not in seqs) or (expires_at or now) < now:
                page.is_behind = True
        return [
            room
            for room in pages
            if any(page.is_behind for page in pages[room])
            or any(seqs.get(pk, seq) != seq for pk, seq in room._seqs.items())
        ]

    async def refresh(self) -> None:
        """What it leaves out while it rests, `find_stale` finds again."""
        began = monotonic()
        if began < self._rests_until or not (sockets := self._reading()):
            return
        await self._draw([socket.page for socket in sockets if socket.page.is_behind])
        game_ids = {pk for socket in sockets for pk in socket.page.content.board_ids}
        self._seqs, drawn = await database.read(boards, game_ids) if game_ids else ({}, {})
        encode = cache(_encode)
        for socket in sockets:
            page = socket.page
            # Meanwhile it may have been sent to a table, or logged out.
            if not _is_reading(socket):
                page.is_behind = True
            elif changes := page.take_changes(drawn):
                await socket.send_text(encode(*changes.items()))
                # So that moves, and calls to tables, go out in between.
                await asyncio.sleep(0)
        rest = _REST_FACTOR * (monotonic() - began)
        self._rests_until = monotonic() + min(rest, _MAX_REST_SECONDS)

    def _reading(self) -> list[PageSocket]:
        return [socket for socket in self.sockets if _is_reading(socket)]

    async def _draw(self, pages: list[OpenPage]) -> None:
        if not pages:
            return
        # Cleared first, so that a change during the drawing is not forgotten.
        for page in pages:
            page.is_behind = False
        try:
            job = partial(contents_for, self.id, {page.reader for page in pages})
            contents = await database.run_in_own_thread(job)
        except Exception:
            for page in pages:
                page.is_behind = True
            raise
        for page in pages:
            page.content = contents.get(page.reader) or Content({})


def _is_reading(socket: PageSocket) -> bool:
    return socket.page.is_read and socket.user_id == socket.page.reader.user_id


def contents_for(tournament_id: str, asking: Collection[Reader]) -> dict[Reader, Content]:
    """Leaves out whoever may no longer open the page."""
    tournament, now = Tournament.objects.filter(pk=tournament_id).first(), timezone.now()
    if tournament is None:
        return {}
    audience = tournament.audience().filter(pk__in=among([*{each.user_id or 0 for each in asking}]))
    admitted: set[int | None] = set(audience.values_list("pk", flat=True))
    admitted |= set() if tournament.is_taken_down or tournament.is_closed else {None}
    asking = [reader for reader in asking if reader.user_id in admitted]
    contents: dict[Reader, Content] = {}
    for draw, on_pair_page in (_tournament_pages, False), (_pair_pages, True):
        if group := [reader for reader in asking if bool(reader.pairing_id) == on_pair_page]:
            contents |= draw(tournament, group, now)
    return contents


def _tournament_pages(
    tournament: Tournament, group: list[Reader], now: datetime
) -> dict[Reader, Content]:
    drawing = Drawing.of(tournament.pk)
    people = readers.Readers(tournament, {reader.user_id for reader in group if reader.user_id})
    board_ids, contents = drawing.board_ids(), {}
    for reader in _each_in_their_locale(group):
        if reader.screen:
            parts = drawing.screen_parts(reader.screen, reader.selection.round)
            contents[reader] = Content(parts)
            continue
        own = people.own(reader.user_id)
        parts = drawing.parts(reader.selection) | {"own": readers.own_part(own, reader.code)}
        times = tournament.held_until, tournament.deadline, *(e.lapses_at for e in own.pairings)
        shown_ids = () if own.hidden_parts else board_ids
        expires_at = min((time for time in times if time and time > now), default=None)
        contents[reader] = Content(
            parts | own.hidden_parts, shown_ids, own.other_game_id, expires_at
        )
    return contents


def _pair_pages(
    tournament: Tournament, group: list[Reader], now: datetime
) -> dict[Reader, Content]:
    phase = readers.phase_of(tournament, now)
    shown = tournament.pairings.filter(pk__in={reader.pairing_id or 0 for reader in group})
    by_user = readers.pairings_by_user(shown, now)
    return {
        reader: Content(readers.appointment_parts(phase, pairing), expires_at=pairing.lapses_at)
        for reader in _each_in_their_locale(group)
        for pairing in by_user.get(reader.user_id, ())
        if pairing.pk == reader.pairing_id
    }


def _each_in_their_locale(group: Iterable[Reader]) -> Iterator[Reader]:
    alike = defaultdict(list)
    for reader in group:
        alike[reader.language, reader.zone].append(reader)
    for (language, zone), members in alike.items():
        with translation.override(language), timezone.override(zone):
            yield from members


def _seqs_of_running(game_ids: Collection[str]) -> dict[str, int]:
    return dict(Game.objects.running().filter(pk__in=game_ids).values_list("pk", "seq"))


def _encode(*parts: tuple[str, str]) -> str:
    return encode_json(TournamentParts(type="parts", parts=dict(parts)))
