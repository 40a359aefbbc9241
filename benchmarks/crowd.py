"""Spectators in a process of their own, so that their reading does not delay the players'."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import cycle, islice
from types import SimpleNamespace

from websockets.asyncio.client import ClientConnection

from benchmarks.players import connect_to_game, wait_for_message


@asynccontextmanager
async def crowd(port: int, game_ids: list[str], size: int) -> AsyncIterator[None]:
    arguments = ["-m", "benchmarks.crowd", str(port), str(size), *game_ids]
    process = await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdout=subprocess.PIPE
    )
    try:
        if not (process.stdout and await process.stdout.readline()):
            raise AssertionError("The crowd could not connect.")
        yield
        if process.returncode is not None:
            raise AssertionError("The crowd lost a socket.")
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def _watch(port: int, size: int, game_ids: list[str]) -> None:
    async def read(socket: ClientConnection) -> None:
        while True:
            await socket.recv(decode=False)

    async with AsyncExitStack() as stack, asyncio.TaskGroup() as readers:
        for game_id in islice(cycle(game_ids), size):
            socket = await stack.enter_async_context(
                connect_to_game(SimpleNamespace(port=port), game_id)
            )
            await wait_for_message(socket, '{"type":"table"')
            readers.create_task(read(socket))
        print("watching", flush=True)


if __name__ == "__main__":
    asyncio.run(_watch(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]))
