"""A club's socket, and that of a teacher's view of all boards. They are no public protocol."""

from collections.abc import Collection

from django.utils import translation

from accounts.models import Club
from chat import access
from chat.consumer import ChatConsumer
from clubs.classroom import boards
from clubs.wire import ClassBoards
from kropki.serial import Json
from realtime.consumer import CLOSE_NOT_FOUND, BaseConsumer
from realtime.refusals import SocketRefusal
from realtime.rooms import Room
from runtime import database


class ClubRoom(Room["ClubConsumer"]):
    """It has nothing to show but its chat."""

    kind = "club"


class ClubConsumer(ChatConsumer):
    route = "ws/clubs/<slug:id>/"
    room_class = ClubRoom
    admits_pupils = True

    async def admit(self, address: Json) -> str | None:
        own = Club.objects.of(self.user_id).filter(pk=address["id"])
        # No token's scope covers a club's chat.
        return address["id"] if not self.token and await database.read(own.exists) else None


class BoardsRoom(Room["BoardsConsumer"]):
    """No message tells of moves, which would slow every move. It looks once a second."""

    kind = "boards"
    is_throttled = True

    async def refresh(self) -> None:
        sockets = list(self.sockets)
        languages = {socket.language for socket in sockets}
        teachers, parts = await database.read(_read_boards, self.id, languages)
        for socket in sockets:
            if socket.user_id in teachers:
                await socket.show(parts[socket.language])
            else:
                await socket.reject(SocketRefusal("not-found"), CLOSE_NOT_FOUND)


class BoardsConsumer(BaseConsumer):
    route = "ws/clubs/<slug:id>/boards/"
    room_class = BoardsRoom
    _shown: dict[str, str] = {}

    async def admit(self, address: Json) -> str | None:
        taught = Club.objects.led_by(self.user_id).filter(pk=address["id"], kind=Club.Kind.CLASS)
        return address["id"] if not self.token and await database.read(taught.exists) else None

    async def show(self, parts: dict[str, str]) -> None:
        before, self._shown = self._shown, parts
        if changed := {name: part for name, part in parts.items() if before.get(name) != part}:
            await self.send_json(ClassBoards(type="boards", parts=changed))


def _read_boards(
    club_id: str, languages: Collection[str]
) -> tuple[set[int], dict[str, dict[str, str]]]:
    """The teachers' ids, and the parts by language."""
    if (club := Club.objects.open().filter(pk=club_id).first()) is None:
        return set(), {}
    parts = {}
    for language in languages:
        with translation.override(language):
            parts[language] = boards.parts_of(club)
    return set(club.leaders().values_list("pk", flat=True)), parts


def _audience(club_id: str) -> access.Audience | None:
    if (club := Club.objects.filter(pk=club_id).first()) is None:
        return None
    members = dict.fromkeys(club.memberships.current().values_list("user", flat=True), "")
    return access.Audience(members, is_open=False, classroom=club.pk if club.is_class else None)


access.register(ClubRoom.kind, _audience)
