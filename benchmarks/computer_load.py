"""How much twenty games against the computer slow down people's moves."""

import asyncio
import json
import sys
import time
from random import Random
from typing import Any

from benchmarks.common import report, scratch_site
from benchmarks.players import connect_to_game, percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import running_server
from kropki import Colour, Options
from kropki.colours import ByColour
from kropki.computer.thought import LEVELS
from kropki.notation import write_point
from kropki.position import Position
from kropki.serial import turn_in
from tests.support.clients import Person

COMPUTER_GAMES = 20
HUMAN_GAMES = 30
ROUND_SECONDS = 20
ROUNDS = 3


async def play_the_computer(server: Any, waits: list[float]) -> None:
    """Plays random moves against the top level until cancelled, and adds each wait to `waits`.

    It answers after a second, so that the computer's processes are never idle.
    """
    person = await asyncio.to_thread(Person.guest, server)
    fields = {"level": str(LEVELS[-1]), "size": "30", "colour": "red", "start": "empty"}
    link = (await asyncio.to_thread(person.post, "/computer/", **fields)).headers["location"]
    position = Position.opening(Options(width=30, height=30), ByColour((), ()), Colour.BLUE)
    random, sent = Random(link), time.perf_counter()
    async with connect_to_game(
        server, link.split("/")[2], f"sessionid={person.http.cookies['sessionid']}"
    ) as socket:
        async for text in socket:
            event = json.loads(text)
            if event["type"] != "event" or not (turn := turn_in(event)):
                continue
            position = position.after(turn)
            if position.to_move is Colour.RED:
                waits.append(time.perf_counter() - sent)
                await asyncio.sleep(1)
                dot = write_point(random.choice(position.board.grid.points(position.board.free)))
                move = {"type": "move", "id": dot, "position": event["seq"], "move": dot}
                sent = time.perf_counter()
                await socket.send(json.dumps(move))


async def main(server: Any) -> bool:
    quiet: list[float] = []
    loaded: list[float] = []
    waits: list[float] = []
    async with replays(server, long_territory_games(), HUMAN_GAMES) as games:
        for _ in range(ROUNDS):
            quiet += (await play_all(games, ROUND_SECONDS, interval=1)).to_opponent
            first: list[float] = []
            computer_games = [
                asyncio.create_task(play_the_computer(server, first)) for _ in range(COMPUTER_GAMES)
            ]
            while len(first) < COMPUTER_GAMES:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
            first.clear()
            loaded += (await play_all(games, ROUND_SECONDS, interval=1)).to_opponent
            waits += first
            for task in computer_games:
                task.cancel()
            await asyncio.sleep(5)
    loaded_ms, quiet_ms = (percentile(each, 0.99) * 1e3 for each in (loaded, quiet))
    details = (
        f"{loaded_ms:.1f} and {quiet_ms:.1f} ms; the computer made {len(waits)} moves,"
        f" in {percentile(waits, 0.5):.1f} s at the median and {max(waits):.1f} s at most"
    )
    measure = f"99th percentile from move to opponent, {COMPUTER_GAMES} computer games against none"
    return report(measure, loaded_ms / quiet_ms, 2, details)


if __name__ == "__main__":
    with scratch_site(), running_server() as running:
        sys.exit(0 if asyncio.run(main(running)) else 1)
