"""What a client may send on a socket."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter


class OfferKind(StrEnum):
    DRAW = "draw"
    COUNT = "count"
    END = "end"


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Ping(_Message):
    type: Literal["ping"] = "ping"


class Echo(_Message):
    """The answer to a pong, by which the server measures the line's delay."""

    type: Literal["echo"] = "echo"


class Request(_Message):
    id: str = Field(min_length=1)


class Preview(Request):
    type: Literal["preview"] = "preview"
    kind: Literal["count", "stop"]


class Move(Request):
    type: Literal["move"] = "move"
    position: int
    move: str
    enclose: tuple[str, ...] = ()


class Stop(Request):
    type: Literal["stop"] = "stop"
    position: int | None = None


class Resign(Request):
    type: Literal["resign"] = "resign"


class Offer(Request):
    type: Literal["offer"] = "offer"
    kind: OfferKind
    position: int | None = None


class Accept(Request):
    type: Literal["accept"] = "accept"
    offer: int


class Decline(Request):
    """From the player who made the offer, this withdraws it."""

    type: Literal["decline"] = "decline"
    offer: int


Command = Move | Stop | Resign | Offer | Accept | Decline
Message = Command | Preview | Ping | Echo

messages: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
