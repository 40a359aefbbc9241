"""How much games against the computer slow down people's moves, and reviews."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random
from typing import Any

from benchmarks.common import report, run_parts, scratch_site
from benchmarks.players import connect_to_game, percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import running_server
from kropki import Colour, Options
from kropki.colours import ByColour
from kropki.computer.thought import LEVELS
from kropki.notation import write_point
from kropki.position import Position
from kropki.serial import turn_in
from kropki.sgf.writer import write
from tests.support.clients import Person

COMPUTER_GAMES = 20
HUMAN_GAMES = 30
ROUND_SECONDS = 20
ROUNDS = 3
REVIEWS = 4
GAMES_BESIDE_REVIEWS = 30
_MAX_REVIEW_SECONDS = 600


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


@asynccontextmanager
async def computer_games(server: Any, count: int) -> AsyncIterator[list[float]]:
    """Keeps so many games going, and gives a list that gets each wait for the computer's move."""
    waits: list[float] = []
    games = [asyncio.create_task(play_the_computer(server, waits)) for _ in range(count)]
    try:
        while len(waits) < count:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        waits.clear()
        yield waits
    finally:
        for game in games:
            game.cancel()


def _about(waits: list[float]) -> str:
    return (
        f"the computer made {len(waits)} moves,"
        f" in {percentile(waits, 0.5):.1f} s at the median and {max(waits):.1f} s at most"
    )


async def moves() -> bool:
    quiet: list[float] = []
    loaded: list[float] = []
    waits: list[float] = []
    with running_server() as server:
        async with replays(server, long_territory_games(), HUMAN_GAMES) as games:
            for _ in range(ROUNDS):
                quiet += (await play_all(games, ROUND_SECONDS, interval=1)).to_opponent
                async with computer_games(server, COMPUTER_GAMES) as in_round:
                    loaded += (await play_all(games, ROUND_SECONDS, interval=1)).to_opponent
                waits += in_round
                await asyncio.sleep(5)
    loaded_ms, quiet_ms = (percentile(each, 0.99) * 1e3 for each in (loaded, quiet))
    details = f"{loaded_ms:.1f} and {quiet_ms:.1f} ms; {_about(waits)}"
    measure = f"99th percentile from move to opponent, {COMPUTER_GAMES} computer games against none"
    return report(measure, loaded_ms / quiet_ms, 2, details)


def _seconds_to_review(server: Any) -> float:
    """Imports real games as a new member, and asks for all their reviews at once."""
    person = Person.member(server)
    addresses = [
        f"{person.post('/games/import/', text=write(record.tree)).headers['location']}review/"
        for record in long_territory_games()[:REVIEWS]
    ]
    began, headers = time.perf_counter(), {"X-CSRFToken": person.http.cookies["csrftoken"]}
    for address in addresses:
        if person.http.post(address, json={}, headers=headers).json()["type"] != "progress":
            raise AssertionError("The game was reviewed before.")
    for address in addresses:
        person.connect(f"/ws{address}").next("ended", seconds=_MAX_REVIEW_SECONDS)
        if not person.http.post(address, json={}, headers=headers).json()["estimates"]:
            raise AssertionError("A review has no estimates.")
    return time.perf_counter() - began


async def reviews() -> bool:
    with running_server() as server:
        async with computer_games(server, 1):
            pass  # Its first move has the search loaded.
        quiet = await asyncio.to_thread(_seconds_to_review, server)
    with running_server() as server:
        async with computer_games(server, GAMES_BESIDE_REVIEWS) as waits:
            loaded = await asyncio.to_thread(_seconds_to_review, server)
    measure = f"{REVIEWS} reviews beside {GAMES_BESIDE_REVIEWS} computer games, against none"
    return report(measure, loaded / quiet, 4, f"{loaded:.0f} and {quiet:.0f} s; {_about(waits)}")


if __name__ == "__main__":
    with scratch_site():
        run_parts(moves, reviews)
