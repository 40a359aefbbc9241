"""A tournament's players, in a process of their own so that they do not delay the timed clients.

Its argument is a `Field` as JSON. It writes the time when the last has the tournament's page
open, the time when the last has their table, and its counts at the signal USR1.
"""

import asyncio
import json
import os
import signal
import sys
import time
from collections import Counter
from itertools import starmap
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from benchmarks.browsers import Browser

THINKING_SECONDS = (2, 8)
# Every fifth game is resigned early, so that a short run has results and players who come back.
SHORT_GAME_SHARE, SHORT_GAME_MOVES = 0.2, (2, 5)
_LINGER_SECONDS = 3
_BOARD_SIDE = 20


class Field(NamedTuple):
    site: str
    page: str
    cookies: list[str]
    first_visits: int
    """How many have an empty cache. The others share one."""
    arrival_seconds: float


class _Players:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._cached: set[str] = set()
        self.counts: Counter[str] = Counter()

    def _count(self, browser: Browser, step: str) -> None:
        self.counts.update({step: 1, f"files until {step}": browser.files_fetched})
        if self.counts[step] == len(self._field.cookies):
            print(time.time(), flush=True)

    async def take_part(self, number: int, cookie: str) -> None:
        field, address = self._field, f"10.0.{number // 256}.{number % 256}"
        await asyncio.sleep(Random(number).uniform(0, field.arrival_seconds))
        cached = set() if number < field.first_visits else self._cached
        browser = Browser(field.site, cookie, address, cached)
        async with browser.http:
            await self._play(browser, await self._wait_for_game(browser, "arrived"))
            await self._wait_for_game(browser, "returned")

    async def _wait_for_game(self, browser: Browser, step: str) -> str:
        async with browser.visit(self._field.page, f"/ws{self._field.page}") as page:
            message = await page.messages.get()
            self._count(browser, step)
            while not (url := message.get("url" if message["type"] == "game" else "paired")):
                message = await page.messages.get()
            return str(url)

    async def _play(self, browser: Browser, table: str) -> None:
        random, socket = Random(table), f"/ws{table}?after=0"
        is_short = random.random() < SHORT_GAME_SHARE
        length = random.randint(*SHORT_GAME_MOVES) if is_short else 2 * _BOARD_SIDE
        async with browser.visit(table, socket, f"/ws{self._field.page}?quiet") as page:
            colour, seq, turn = None, 0, "blue"
            while turn:
                message = await page.messages.get()
                if message["type"] == "table":
                    colour = message["you"]
                    self._count(browser, "seated")
                elif message["type"] == "event":
                    seq, turn = message["seq"], message["turn"]
                else:
                    self.counts["commands"] += message["type"] == "ack" and "seq" in message
                    continue
                if colour and turn == colour:
                    await asyncio.sleep(random.uniform(*THINKING_SECONDS))
                    await page.send(socket, _command(seq, length))
            await asyncio.sleep(_LINGER_SECONDS)


def _command(moves: int, length: int) -> dict[str, object]:
    """Each side fills a row of its own."""
    if moves == length:
        return {"type": "resign", "id": "resign"}
    column, side = divmod(moves, 2)
    move = ascii_lowercase[column] + "hm"[side]
    return {"type": "move", "id": str(moves), "position": moves, "move": move}


async def _main(field: Field) -> None:
    players = _Players(field)
    asyncio.get_running_loop().add_signal_handler(
        signal.SIGUSR1, lambda: print(json.dumps(players.counts), flush=True)
    )
    await asyncio.gather(*starmap(players.take_part, enumerate(field.cookies)))


if __name__ == "__main__":
    os.nice(10)
    asyncio.run(_main(Field(*json.loads(sys.argv[1]))))
