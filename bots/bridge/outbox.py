"""Sends a table's commands within its rate, and again until each is answered."""

import asyncio
import secrets
from contextlib import suppress
from time import monotonic

import aiohttp

from bots.bridge.site import Socket
from kropki.serial import Json

# A socket takes 100 messages in 20 s. This allows 15 at once, and then four a second.
_SECONDS_A_COMMAND, _BURST = 0.25, 15
_RETRY_SECONDS = 2
_PASSING_REFUSALS = ("unavailable", "time-is-up", "too-many-messages")


class Outbox:
    def __init__(self) -> None:
        self._socket: Socket | None = None
        self._answers: dict[str, asyncio.Future[Json | None]] = {}
        self._next_slot = 0.0

    def on_connected(self, socket: Socket) -> None:
        self._socket = socket
        for command_id in self._answers:
            self.resolve(command_id, None)

    async def send(self, command: Json) -> Json:
        """Returns the `ack`, or a refusal that will not pass."""
        command_id = secrets.token_hex(8)
        while True:
            await self._wait_for_slot()
            self._answers[command_id] = asyncio.get_running_loop().create_future()
            try:
                # If it has closed, the next one's `on_connected` ends the wait.
                with suppress(aiohttp.ClientError, ConnectionError):
                    assert self._socket
                    await self._socket.send_json({**command, "id": command_id})
                answer = await self._answers[command_id]
            finally:
                del self._answers[command_id]
            if answer and answer.get("reason") not in _PASSING_REFUSALS:
                return answer
            await asyncio.sleep(_RETRY_SECONDS if answer else 0)

    def resolve(self, command_id: str, message: Json | None) -> None:
        """With no message, the command is sent again at once."""
        if (answer := self._answers.get(command_id)) and not answer.done():
            answer.set_result(message)

    async def _wait_for_slot(self) -> None:
        earliest = monotonic() - _BURST * _SECONDS_A_COMMAND
        self._next_slot = max(self._next_slot, earliest) + _SECONDS_A_COMMAND
        await asyncio.sleep(self._next_slot - monotonic())
