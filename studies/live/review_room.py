"""The socket that tells of a review's progress."""

from collections.abc import Collection
from typing import Self

from accounts.models import User
from games.models import Game
from kropki.serial import Json
from realtime.consumer import BaseConsumer
from realtime.rooms import Room
from runtime import database
from studies.models import Review
from studies.reviews.progress import QUEUE_ROOM, ROOM_KIND, progress_of
from studies.wire import ReviewEnded


class ReviewRoom(Room["ReviewConsumer"]):
    kind = ROOM_KIND
    catch_up_seconds = 5
    is_throttled = True

    def join(self, socket: "ReviewConsumer") -> None:
        super().join(socket)
        self.follow({QUEUE_ROOM})

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        reviews = Review.objects.filter(game__in=[room.id for room in rooms])
        progress = await database.read(progress_of, reviews)
        for room in rooms:
            await room.send_if_changed(progress.get(room.id) or ReviewEnded(type="ended"))


class ReviewConsumer(BaseConsumer):
    """It carries no findings, since fair play decides who gets those at each request."""

    route = "ws/games/<slug:id>/review/"
    room_class = ReviewRoom
    admits_pupils = True

    async def admit(self, address: Json) -> str | None:
        is_open = await database.read(has_review, address["id"], self.user_id)
        return str(address["id"]) if is_open else None


def has_review(game_id: str, user_id: int | None) -> bool:
    """Whether one has been asked for, of a game that the user may open."""
    user = User.objects.find(user_id)
    game = Game.objects.accessible_to(user).filter(pk=game_id)
    return Review.objects.filter(game__in=game).exists()
