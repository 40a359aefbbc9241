from django.http import HttpRequest
from ninja import Field, Router, Schema

from accounts.api import optional_caller
from bots.models import OnlineBot
from bots.terms import AcceptedTerms
from kropki.serial import Json

router = Router(tags=["Players"])


class Bot(Schema):
    nick: str
    accepts: AcceptedTerms | None = Field(description="Null if it has not said.")


class Bots(Schema):
    bots: list[Bot]


@router.get("/bots", response=Bots)
def list_bots(request: HttpRequest) -> Json:
    """The bots that are online"""
    reader = optional_caller(request)
    listed = OnlineBot.objects.listed_for(reader.pk if reader else None)
    return {"bots": [{"nick": bot.user.nick, "accepts": bot.terms} for bot in listed]}
