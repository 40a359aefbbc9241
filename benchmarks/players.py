"""Clients that replay real games through real sockets, and time what they see."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.records import commands_of
from kropki import Colour
from kropki.clock import TimeControl
from kropki.sgf.record import Record

_LONG_TIME_CONTROL = TimeControl(3_600_000, increment=1000)
_GRACE_SECONDS = 30


@dataclass
class Timings:
    to_acknowledgement: list[float] = field(default_factory=list)
    to_opponent: list[float] = field(default_factory=list)


def connect_to_game(server: Any, game_id: str, cookie: str = "") -> connect:
    address = f"ws://127.0.0.1:{server.port}/ws/games/{game_id}/"
    headers = {"Cookie": cookie} if cookie else {}
    return connect(
        address, additional_headers=headers, proxy=None, ping_interval=None, compression=None
    )


async def wait_for_message(socket: ClientConnection, start: str) -> float:
    """Reads up to the next message that begins with `start`, and returns when it arrived."""
    while not (text := await socket.recv(decode=True)).startswith(start):
        if text.startswith('{"type":"refused"'):
            raise AssertionError(text)
    return time.perf_counter()


class Replay:
    def __init__(
        self, game_id: str, record: Record, sockets: dict[Colour, ClientConnection]
    ) -> None:
        self.game_id = game_id
        self._sockets = sockets
        self._moves = enumerate(commands_of(record))

    async def play(self, timings: Timings, until: float, interval: float = 0) -> None:
        """Sends the record's moves until the time `until`, and adds their latencies to `timings`.

        A move waits until the opponent has the last one, and until `interval` seconds after that
        one.
        """
        due = time.perf_counter() + Random(self.game_id).uniform(0, interval)
        while due < until and (next_move := next(self._moves, None)):
            position, (colour, move) = next_move
            if interval:
                await asyncio.sleep(due - time.perf_counter())
            command = {"type": "move", "id": str(position), "position": position, "move": move}
            mover, sent = self._sockets[colour], time.perf_counter()
            await mover.send(json.dumps(command))
            timings.to_acknowledgement.append(await wait_for_message(mover, '{"type":"ack"') - sent)
            await wait_for_message(mover, '{"type":"event"')
            arrived = await wait_for_message(self._sockets[colour.opponent], '{"type":"event"')
            timings.to_opponent.append(arrived - sent)
            due = max(due + interval, arrived)


@asynccontextmanager
async def replays(
    server: Any, records: Sequence[Record], count: int, red_server: Any = None
) -> AsyncIterator[list[Replay]]:
    """Starts games and connects both players of each, Red to `red_server` if there is one."""
    from tests.support import backstage

    cookies = server.backstage(backstage.log_ins, 2)
    servers = {Colour.BLUE: server, Colour.RED: red_server or server}
    async with AsyncExitStack() as stack:
        games = []
        for record in islice(cycle(records), count):
            terms = *cookies, record.opening.options, _LONG_TIME_CONTROL, record.set_up
            game_id = await asyncio.to_thread(
                server.backstage, backstage.start_without_hurry, *terms
            )
            sockets = {}
            for colour, cookie in zip(Colour, cookies.values(), strict=True):
                sockets[colour] = await stack.enter_async_context(
                    connect_to_game(servers[colour], game_id, cookie)
                )
                await wait_for_message(sockets[colour], '{"type":"table"')
            games.append(Replay(game_id, record, sockets))
        yield games


async def play_all(games: list[Replay], seconds: float, interval: float = 0) -> Timings:
    timings, until = Timings(), time.perf_counter() + seconds
    async with asyncio.timeout(seconds + _GRACE_SECONDS):
        await asyncio.gather(*(game.play(timings, until, interval) for game in games))
    return timings


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
