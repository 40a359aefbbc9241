"""From the bytes that a client sent to a message, or to a refusal that names its fault."""

import re

from pydantic import ValidationError

from games.play import commands
from games.play.refusals import GameRefusal

MAX_MESSAGE_BYTES = 32 * 1024

_PLAIN_ID = re.compile(rb'"id": ?"([\w.:-]{1,100})"')


def parse_message(data: bytes) -> commands.Message:
    if len(data) > MAX_MESSAGE_BYTES:
        raise GameRefusal("message-too-large", kilobytes=MAX_MESSAGE_BYTES // 1024)
    try:
        return commands.messages.validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join([*map(str, first["loc"][1:]), first["msg"][:200]])
        raise GameRefusal("bad-message", fault=fault) from None


def id_in(data: bytes) -> str | None:
    try:
        return commands.Request.model_validate_json(data[:MAX_MESSAGE_BYTES]).id
    except ValidationError:
        # A client resends until a refusal names the id, so look for one in broken JSON too.
        plain = _PLAIN_ID.search(data)
        return plain[1].decode() if plain else None
