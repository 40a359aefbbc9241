"""What a client may send to a game."""

from enum import StrEnum
from typing import ClassVar, Literal, get_args

from pydantic import TypeAdapter

from chat.messages import PostLine
from games.play.choice import Choice
from realtime.messages import Request, one_of
from runtime.json_input import Count


class OfferKind(StrEnum):
    DRAW = "draw"
    COUNT = "count"
    END = "end"
    TAKEBACK = "takeback"


class Preview(Request):
    type: Literal["preview"] = "preview"
    kind: Literal["count", "stop"]


class Move(Request, Choice):
    type: Literal["move"] = "move"
    position: Count


class Stop(Request):
    type: Literal["stop"] = "stop"
    position: Count | None = None


class Resign(Request):
    type: Literal["resign"] = "resign"


class Abort(Request):
    type: Literal["abort"] = "abort"


class Claim(Request):
    type: Literal["claim"] = "claim"


class GiveTime(Request):
    type: Literal["give-time"] = "give-time"


class Offer(Request):
    type: Literal["offer"] = "offer"
    kind: OfferKind
    position: Count | None = None
    replaces: Count = 0
    """The seq of the pending offer that the sender knows of, or 0 for none."""


class Accept(Request):
    type: Literal["accept"] = "accept"
    offer: Count


class Decline(Request):
    """From the player who made the offer, this withdraws it."""

    type: Literal["decline"] = "decline"
    offer: Count


class FollowCount(Request):
    """Asks for the count as it stands, now and after each event."""

    type: Literal["follow-count"] = "follow-count"
    on: bool = True
    needs_play_scope: ClassVar[bool] = False


Command = Move | Stop | Resign | Abort | Claim | GiveTime | Offer | Accept | Decline
REQUESTS: tuple[type[Request], ...] = (*get_args(Command), Preview, PostLine)
"""Those that the API takes too."""

messages: TypeAdapter[Command | Preview | PostLine] = one_of(REQUESTS)
