from random import randint
from typing import Literal

from django.db.models import Max

from chat import access
from chat.consumer import ChatConsumer
from realtime.messages import Request
from realtime.numbered import NumberedConsumer, NumberedRoom
from realtime.rooms import changed
from runtime import database

from .models import Roll


class Throw(Request):
    type: Literal["throw"]


class DiceRoom(NumberedRoom):
    kind, message_type, shows_presence = "dice", "roll", True

    @classmethod
    def latest_seqs(cls, room_ids):
        rolls = Roll.objects.filter(table__in=room_ids)
        return dict(rolls.values_list("table").annotate(Max("seq")))

    def load(self, after, up_to):
        rolls = Roll.objects.filter(table=self.id).order_by("seq")
        return list(rolls.values("seq", "pips")[after:up_to])

    def throw(self, request_id):
        roll = {"seq": Roll.objects.filter(table=self.id).count() + 1, "pips": randint(1, 6)}
        Roll.objects.get_or_create(table=self.id, request_id=request_id, defaults=roll)
        changed(self.key)


class DiceConsumer(NumberedConsumer, ChatConsumer):
    route, room_class = "ws/dice/<slug:id>/", DiceRoom

    async def throw(self, request, arrived):
        await database.write(self.room.throw, request.id)

    handlers = {Throw: throw}


access.register("dice", lambda table: access.Audience())
