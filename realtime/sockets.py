"""What rooms and the hub ask of a socket. `consumer.BaseConsumer` provides it."""

from collections.abc import Mapping
from typing import Protocol

from accounts.models import Token
from realtime.visitors import Visitor


class OpenSocket(Protocol):
    user_id: int | None
    token: Token | None

    @property
    def opened_at(self) -> int: ...

    @property
    def visitor(self) -> Visitor: ...

    def deauthenticate(self) -> None: ...

    async def send_if_changed(self, message: Mapping[str, object]) -> None: ...

    async def close(self, code: int) -> None: ...

    async def close_for_now(self) -> None: ...
