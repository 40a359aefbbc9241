"""The way to the site, which rides out its restarts and heeds its rates."""

import asyncio
import logging
import random
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from http import HTTPStatus

import aiohttp

from kropki.serial import Json

logger = logging.getLogger(__name__)

_NETWORK_ERRORS = (aiohttp.ClientError, OSError, TimeoutError)
_TIMEOUT = aiohttp.ClientTimeout(total=45, connect=10)
_HEARTBEAT_SECONDS = 10
_FIRST_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 0.25, 4.0

Socket = aiohttp.ClientWebSocketResponse


class CannotGoOn(Exception):
    """Trying again would not help. Its text is for whoever started the bridge."""


class Refused(Exception):
    pass


class Site:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._session = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {token}"},
            timeout=_TIMEOUT,
            # Each game holds a connection, and the default allows only 100.
            connector=aiohttp.TCPConnector(limit=0),
        )
        self._has_opened_a_socket = False

    async def aclose(self) -> None:
        await self._session.close()

    async def request(self, method: str, path: str) -> bytes:
        """Asks until the site answers, so it must be safe to repeat. Raises `Refused`."""
        pauses = _pauses()
        while True:
            pause = next(pauses)
            try:
                async with self._session.request(
                    method, self.url + path, allow_redirects=False
                ) as response:
                    if response.status == HTTPStatus.OK:
                        return await response.read()
                    await _raise_if_final(response)
                    with suppress(ValueError):
                        pause = float(response.headers.get("Retry-After", pause))
                    problem = f"status {response.status}"
            except _NETWORK_ERRORS as error:
                problem = str(error) or "no answer"
            logger.warning("%s: %s. Trying again in %.1f s.", path, problem, pause)
            await asyncio.sleep(pause)

    async def messages(self, path: str) -> AsyncGenerator[tuple[Socket, Json], None]:
        """Yields each message with its socket, and reconnects whenever that closes."""
        pauses, last_problem = _pauses(), ""
        while True:
            try:
                socket = await self._session.ws_connect(
                    self.url + path, heartbeat=_HEARTBEAT_SECONDS
                )
            except _NETWORK_ERRORS as error:
                if (problem := self._explain(error)) != last_problem:
                    logger.warning("%s: %s Trying again.", path.partition("?")[0], problem)
                last_problem = problem
            else:
                self._has_opened_a_socket, last_problem = True, ""
                with suppress(*_NETWORK_ERRORS):
                    async with socket:
                        async for frame in socket:
                            if frame.type is not aiohttp.WSMsgType.TEXT:
                                break
                            message = frame.json()
                            if message["type"] != "refused":
                                pauses = _pauses()
                            yield socket, message
                logger.debug("%s is closed, and will be opened again.", path)
            await asyncio.sleep(next(pauses))

    def _explain(self, error: Exception) -> str:
        """Why a socket did not open. Raises `CannotGoOn` if, by the look of it, none ever will."""
        if not isinstance(error, aiohttp.WSServerHandshakeError):
            return f"The socket did not open ({str(error) or 'no answer'})."
        problem = f"{self.url} answered a WebSocket with status {error.status}."
        if _is_temporary(error.status):
            return problem
        problem += " A proxy in front of it must pass on the Upgrade and Connection headers."
        if self._has_opened_a_socket:
            return problem
        raise CannotGoOn(problem)


def _is_temporary(status: int) -> bool:
    return status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR


async def _raise_if_final(response: aiohttp.ClientResponse) -> None:
    status = response.status
    if _is_temporary(status):
        return
    if location := response.headers.get("Location"):
        raise CannotGoOn(f"{response.url} leads to {location}. Give that site's address.")
    try:
        message = (await response.json())["message"]
    except (aiohttp.ContentTypeError, ValueError, KeyError, TypeError):
        raise CannotGoOn(f"{response.url} gave status {status}. Is that a Kropki site?") from None
    raise (CannotGoOn if status == HTTPStatus.UNAUTHORIZED else Refused)(message)


def _pauses() -> Iterator[float]:
    """Random, so that a restarted site is not met by all its bots' games at once."""
    longest = _FIRST_PAUSE_SECONDS
    while True:
        yield random.uniform(longest / 2, longest)
        longest = min(2 * longest, _MAX_PAUSE_SECONDS)
