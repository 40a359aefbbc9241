"""How long `turn` takes on `/ws/me/` with many correspondence games an account, against one."""

import asyncio
import json
import time
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from typing import Any, NamedTuple

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import report
from benchmarks.players import connect_to_game, percentile, wait_for_message
from benchmarks.servers import measure_cpu_seconds, run_on_each_database, scratch_server
from kropki import Colour, Options
from kropki.clock import TimeControl

ACCOUNTS, FEW_GAMES, MANY_GAMES = 200, 1, 50
ROUNDS, MOVES_A_ROUND = 2, 50
MOVES_A_SECOND = 8
TARGET = 1.5
_SETTLING_SECONDS, _TIMEOUT_SECONDS = 2, 60


class Pair(NamedTuple):
    blue_cookie: str
    red_cookie: str
    game_id: str


async def turn(database: str) -> bool:
    """The two crowds take turns on one server, and only one is connected at a time."""
    crowds = {games: await asyncio.to_thread(_crowd, games) for games in (MANY_GAMES, FEW_GAMES)}
    times: dict[int, list[float]] = {games: [] for games in crowds}
    cpu_seconds = dict.fromkeys(crowds, 0.0)
    with scratch_server() as server:
        for number in range(ROUNDS):
            for games, pairs in crowds.items():
                moving = pairs[number * MOVES_A_ROUND :][:MOVES_A_ROUND]
                async with asyncio.timeout(_TIMEOUT_SECONDS):
                    found, used = await _measure(server, pairs, moving, games)
                times[games] += found
                cpu_seconds[games] += used
    details = "; ".join(
        f"with {games}, {median(each) * 1e3:.1f} ms, {percentile(each, 0.9) * 1e3:.0f} ms at the"
        f" 90th percentile and {cpu_seconds[games]:.1f} s of processor for {len(each)} moves"
        for games, each in times.items()
    )
    measure = f"{database}: `turn` with {MANY_GAMES} games an account against {FEW_GAMES}"
    return report(measure, median(times[MANY_GAMES]) / median(times[FEW_GAMES]), TARGET, details)


def _crowd(games: int) -> list[Pair]:
    """Pairs of accounts that have so many games with each other, each after one move."""
    from tests.support import backstage

    cookies, pairs = backstage.log_ins(ACCOUNTS), []
    nicks = iter(cookies)
    for blue, red in zip(nicks, nicks, strict=True):
        game_id = backstage.start(blue, red, Options(), TimeControl.correspondence(3))
        backstage.move(game_id, Colour.BLUE, 0, "aa")
        backstage.copy_game(game_id, games - 1)
        pairs.append(Pair(cookies[blue], cookies[red], game_id))
    return pairs


async def _measure(
    server: Any, pairs: list[Pair], moving: list[Pair], games: int
) -> tuple[list[float], float]:
    """Returns the seconds from each of Red's moves until Blue's `turn`, and the processor's."""
    async with AsyncExitStack() as stack:
        news = {}
        for cookie in (cookie for pair in pairs for cookie in (pair.blue_cookie, pair.red_cookie)):
            news[cookie] = await stack.enter_async_context(_connect_to_news(server, cookie))
        for socket in news.values():
            if (count := len(json.loads(await socket.recv())["games"])) != games:
                raise AssertionError(f"An account has {count} games.")
        tables = [
            await stack.enter_async_context(connect_to_game(server, each.game_id, each.red_cookie))
            for each in moving
        ]
        for table in tables:
            await wait_for_message(table, '{"type":"table"')
        # The rooms rest after reading everyone's games for the first time.
        await asyncio.sleep(_SETTLING_SECONDS)
        random, seconds = Random(0), len(moving) / MOVES_A_SECOND
        moves = (
            _time_move(table, news[pair.blue_cookie], pair.game_id, random.uniform(0, seconds))
            for pair, table in zip(moving, tables, strict=True)
        )
        times, [used] = await measure_cpu_seconds([server], asyncio.gather(*moves))
        return times, used


def _connect_to_news(server: Any, cookie: str) -> connect:
    address = f"ws://127.0.0.1:{server.port}/ws/me/"
    return connect(address, additional_headers={"Cookie": cookie}, proxy=None, ping_interval=None)


async def _time_move(
    table: ClientConnection, news: ClientConnection, game_id: str, delay: float
) -> float:
    await asyncio.sleep(delay)
    sent = time.perf_counter()
    await table.send(json.dumps({"type": "move", "id": "1", "position": 1, "move": "bb"}))
    message = json.loads(await news.recv())
    seconds = time.perf_counter() - sent
    if (message["type"], message["game"]["id"], message["game"]["position"]) != (
        "turn",
        game_id,
        2,
    ):
        raise AssertionError(message)
    return seconds


if __name__ == "__main__":
    run_on_each_database(turn)
