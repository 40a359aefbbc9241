"""What a client may send on any socket, and how its bytes are read."""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from accounts.authentication import MissingScope
from accounts.models import Token
from accounts.models.token import Scope
from realtime.refusals import SocketRefusal
from runtime.errors import BadFields
from runtime.json_input import StrictModel, parse

T = TypeVar("T")

MAX_MESSAGE_BYTES = 32 * 1024
_PLAIN_ID = re.compile(rb'"id": ?"([\w.:-]{1,200})"')

RequestId = Annotated[str, Field(min_length=1, max_length=200)]


class Ping(StrictModel):
    type: Literal["ping"] = "ping"
    id: RequestId | None = None


class Echo(StrictModel):
    """The answer to a pong, by which the server measures the connection's latency."""

    type: Literal["echo"] = "echo"
    id: RequestId | None = None


class Request(StrictModel):
    id: RequestId
    needs_play_scope: ClassVar[bool] = True


class _Identified(BaseModel):
    id: RequestId


def one_of(models: Iterable[type[StrictModel]]) -> TypeAdapter[Any]:
    """Reads any of these messages, telling them apart by `type`."""
    union: Any = Annotated[reduce(or_, models), Field(discriminator="type")]
    return TypeAdapter(union)


def parse_message(messages: TypeAdapter[T], data: bytes) -> T:
    if len(data) > MAX_MESSAGE_BYTES:
        raise SocketRefusal("message-too-large", kilobytes=MAX_MESSAGE_BYTES // 1024)
    try:
        return parse(messages, data)
    except BadFields as refusal:
        raise SocketRefusal.bad_message(refusal) from None


def id_in(data: bytes) -> str | None:
    try:
        return _Identified.model_validate_json(data[:MAX_MESSAGE_BYTES]).id
    except ValidationError:
        # A client resends until a refusal names the id, so look for one in broken JSON too.
        plain = _PLAIN_ID.search(data)
        return plain[1].decode() if plain else None


def check_scope(token: Token, request: Request) -> None:
    if request.needs_play_scope and not token.allows(Scope.PLAY):
        raise MissingScope(Scope.PLAY)
