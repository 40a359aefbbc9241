"""A study's room and chat. It only tells: a page posts its operations, which may be large."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Self

from django.http import Http404
from django.utils import translation

from accounts.models.privacy import Concealment
from chat.access import register
from chat.consumer import ChatConsumer, ChatRoom
from chat.services import delete_with
from kropki.serial import Json
from realtime.consumer import CLOSE_NOT_FOUND, encode_json
from realtime.hub import hub
from realtime.numbered import Numbered, NumberedConsumer, NumberedRoom
from realtime.refusals import SocketRefusal
from realtime.visitors import Visitor
from runtime import database
from runtime.background import log_failures
from studies import following, log
from studies.access import ROOM_KIND, audience_of
from studies.models import Study
from studies.overview import Overview
from studies.wire import StudyOutdated, StudyPresence

MAX_PEOPLE_NAMED = 60


class StudyRoom(NumberedRoom["StudyConsumer"]):
    kind, message_type, shows_presence = ROOM_KIND, "edit", True
    catch_up_seconds = 2
    _overview: Overview | None = None

    def load(self, after: int, up_to: int) -> Sequence[Numbered]:
        return log.load(self.id, after, up_to)

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        found = Study.objects.filter(pk__in=[room.id for room in rooms])
        rows = await database.read(list, found.values_list("pk", "seq", "revision"))
        states = {study_id: state for study_id, *state in rows}
        for room in rooms:
            await log_failures(room._refresh(*states.get(room.id, (0, None))))

    async def _refresh(self, seq: int, revision: int | None) -> None:
        """Rights are settled first, so that nobody is sent an edit made after they lost theirs."""
        overview = self._overview
        newcomers = {socket for socket in self.sockets if socket.closed_chapters is None}
        is_current = overview and overview.study.revision == revision and overview.is_current
        if newcomers or not is_current:
            sockets = newcomers if is_current else set(self.sockets)
            overview = self._overview = await database.read(_overview_of, self.id)
            if is_current and (overview is None or overview.study.revision != revision):
                sockets, is_current = set(self.sockets), False
            for socket in sockets:
                await socket.show_overview(overview)
            self.follow(overview.followed_rooms if overview else frozenset())
            if not is_current and (chat := ChatRoom.opened.get(self.key)):
                chat.mark_stale()
        for socket in [each for each in self.sockets if seq - each.seq > log.MAX_EDITS_BEHIND]:
            await socket.show_outdated()
        await self._fill_up_to(seq)
        if overview and overview.followed_rooms:
            await self._follow_games()

    async def _follow_games(self) -> None:
        if await database.read(following.lags, self.id):
            with suppress(Http404):
                await database.write(following.catch_up, self.id)

    @classmethod
    async def show_presence(cls, visitors: Mapping[Self, list[Visitor]]) -> None:
        user_ids = {each.user_id for here in visitors.values() for each in here if each.user_id}
        concealment = await database.read(Concealment, user_ids)
        for room, present in visitors.items():
            nicks = {each.user_id: each.nick for each in present if each.user_id and each.nick}
            presenter_id = room._overview and room._overview.presenter_id
            concealing = concealment.concealing_among(nicks)
            messages: dict[frozenset[int], StudyPresence] = {}
            for socket in list(room.sockets):
                hidden = frozenset(pk for pk in concealing if concealment.hides(pk, socket.user_id))
                if hidden not in messages:
                    shown = sorted(nick for pk, nick in nicks.items() if pk not in hidden)
                    messages[hidden] = {
                        "type": "presence",
                        "nicks": shown[:MAX_PEOPLE_NAMED],
                        "count": len(nicks) + sum(not each.user_id for each in present),
                        "pages": len(present),
                        "has_presenter": presenter_id in nicks,
                    }
                await socket.send_if_changed(messages[hidden])


class StudyConsumer(NumberedConsumer, ChatConsumer):
    route = "ws/studies/<slug:id>/"
    room_class = StudyRoom
    admits_pupils = True
    room: StudyRoom
    closed_chapters: Collection[str] | None = None
    """None until its room has checked what it may see. It is sent no edit before that."""
    _is_dismissed = False

    async def admit(self, address: Json) -> str | None:
        # A program reads studies through the API.
        if self.token:
            return None
        studies = Study.objects.accessible_to(self.user_id).filter(pk=address["id"])
        if (study := await database.read(studies.first)) is None:
            return None
        if not await database.read(log.can_catch_up, study, self.seq):
            await self.send_json(StudyOutdated(type="outdated"))
            return None
        return study.pk

    def on_close(self) -> None:
        # Opening another chapter loads another page.
        if self.user_id:
            hub.linger(self.visitor)

    async def show_overview(self, overview: Overview | None) -> None:
        if overview is None or not overview.access.may_open(self.user_id):
            await self.reject(SocketRefusal("not-found"), CLOSE_NOT_FOUND)
        else:
            self.closed_chapters = overview.closed_chapters.get(self.user_id, ())
            with translation.override(self.language):
                message = overview.for_user(self.user_id)
            await self.send_if_changed(message)

    async def show_outdated(self) -> None:
        self._is_dismissed = True
        await self.send_json(StudyOutdated(type="outdated"))
        await self.close(CLOSE_NOT_FOUND)

    def deauthenticate(self) -> None:
        self._is_dismissed = True
        super().deauthenticate()

    async def forward(self, messages: list[tuple[Numbered, str]]) -> None:
        if self._is_dismissed or (closed := self.closed_chapters) is None:
            return
        if any(log.is_forgotten(edit) and edit["seq"] > self.seq for edit, _ in messages):
            await self.show_outdated()
            return
        if closed:
            messages = [
                _blank(each) if each[0].get("chapter") in closed else each for each in messages
            ]
        await super().forward(messages)


def _blank(message: tuple[Numbered, str]) -> tuple[Numbered, str]:
    blank = {"type": "edit", "seq": message[0]["seq"], "id": None}
    return blank, encode_json(blank)


def _overview_of(study_id: str) -> Overview | None:
    study = Study.objects.without_long_columns().filter(pk=study_id).first()
    return Overview(study) if study else None


register(ROOM_KIND, audience_of)
delete_with(Study, lambda study: log.room_of(study.pk))
