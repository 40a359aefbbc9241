"""What a crowd of members who follow each other costs a live move."""

import asyncio
import json
import multiprocessing
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import count
from multiprocessing.synchronize import Event
from random import Random
from statistics import median
from typing import Any, NamedTuple

import django
from websockets.asyncio.client import connect

from benchmarks.common import report
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import measure_cpu_seconds, run_on_each_database, scratch_server
from tests.support import services

MEMBERS, FOLLOWS, IN_LOBBY = 10_000, 50, 500
WORKERS = 10
CHANGES_A_SECOND = 10
"""Members who leave, each to come back a little later."""
GAMES, MOVE_INTERVAL, SECONDS = 20, 0.5, 30
TARGET = 1.2
_AWAY_SECONDS, _SETTLING_SECONDS, _CONNECTING_AT_ONCE, _MAX_CONNECTING_SECONDS = 6, 10, 50, 240


class Member(NamedTuple):
    cookie: str
    page: str
    friends: list[str]


class Phase(NamedTuple):
    seconds: list[float]
    """From each move until the opponent has it."""
    cpu_share: float

    def __str__(self) -> str:
        times = median(self.seconds) * 1e3, percentile(self.seconds, 0.9) * 1e3
        return "{:.2f} ms, {:.1f} ms at the 90th percentile, {:.0%} of a core".format(
            *times, self.cpu_share
        )


async def moves(database: str) -> bool:
    """The measured worker's members have real sockets, and name their friends as a page does.

    On SQLite it has everyone. On PostgreSQL it leads `WORKERS`, and the others are simulated.
    """
    workers = 1 if database == "SQLite" else WORKERS
    cookies = await asyncio.to_thread(_new_members)
    with ExitStack() as stack:
        redis_url = stack.enter_context(services.redis()).url if workers > 1 else ""
        server = stack.enter_context(scratch_server(REDIS_URL=redis_url))
        elsewhere = stack.enter_context(_other_workers(workers, redis_url))
        await asyncio.sleep(_SETTLING_SECONDS)
        alone = await _play(server)
        async with _crowd(server.port, _members(cookies, {})[::workers], elsewhere):
            strangers = await _play(server)
        follows = await asyncio.to_thread(_follow_at_random)
        async with _crowd(server.port, _members(cookies, follows)[::workers], elsewhere):
            friends = await _play(server)
        await asyncio.sleep(_SETTLING_SECONDS)
        alone_again = await _play(server)
    alone = Phase(alone.seconds + alone_again.seconds, alone.cpu_share)
    measure = f"{database}: median move with {MEMBERS:,} online who each follow {FOLLOWS}, against"
    are_met = [
        report(
            f"{measure} {name}",
            median(friends.seconds) / median(other.seconds),
            TARGET,
            f"{friends}; {other}",
        )
        for name, other in (("the same who follow nobody", strangers), ("nobody online", alone))
    ]
    return all(are_met)


async def _play(server: Any) -> Phase:
    async with replays(server, long_territory_games(), GAMES) as games:
        playing = play_all(games, SECONDS, MOVE_INTERVAL)
        timings, [used] = await measure_cpu_seconds([server], playing)
    return Phase(timings.to_opponent, used / SECONDS)


def _new_members() -> dict[str, str]:
    """Maps each one's nick to their cookie."""
    from django.db import transaction

    from tests.support import backstage

    with transaction.atomic():
        cookies: dict[str, str] = backstage.log_ins(MEMBERS)
    return cookies


def _follow_at_random() -> dict[str, list[str]]:
    """A tenth of them also ask to be told of arrivals."""
    from accounts.models import Relationship, User
    from players.models import Alerts

    nicks = dict(User.objects.order_by("pk").values_list("pk", "nick")[:MEMBERS])
    ids, random = list(nicks), Random(0)
    follows = {
        pk: [each for each in random.sample(ids, FOLLOWS + 1) if each != pk][:FOLLOWS] for pk in ids
    }
    rows = (
        Relationship(owner_id=pk, other_id=other, kind=Relationship.Kind.FOLLOWS)
        for pk, others in follows.items()
        for other in others
    )
    Relationship.objects.bulk_create(rows, 5000)
    Alerts.objects.bulk_create(Alerts(user_id=pk, of_arrivals=True) for pk in ids[::10])
    return {nicks[pk]: [nicks[each] for each in others] for pk, others in follows.items()}


def _members(cookies: dict[str, str], follows: dict[str, list[str]]) -> list[Member]:
    return [
        Member(cookie, "/" if number < IN_LOBBY else "/rules/", follows.get(nick, []))
        for number, (nick, cookie) in enumerate(cookies.items())
    ]


@contextmanager
def _other_workers(workers: int, redis_url: str) -> Iterator[Event]:
    """Their members are online while the event is set."""
    context = multiprocessing.get_context("spawn")
    are_online = context.Event()
    process = context.Process(target=_simulate_workers, args=(workers, redis_url, are_online))
    process.start()
    try:
        yield are_online
    finally:
        process.kill()
        process.join()


def _simulate_workers(workers: int, redis_url: str, are_online: Event) -> None:
    """They have heartbeats and visitors who come and go, and make no other query."""
    os.environ["REDIS_URL"] = redis_url
    django.setup()
    from accounts.models import User
    from realtime.visitors import Visitor, VisitorStore
    from realtime.workers import Status, beat

    people = User.objects.order_by("pk").values_list("pk", "nick")[:MEMBERS]
    visitors = [Visitor(pk, "lobby", nick=nick) for pk, nick in people]
    leaving = CHANGES_A_SECOND // workers

    async def run() -> None:
        for second in count():
            for number in range(1, workers):
                here = visitors[number::workers] if are_online.is_set() else []
                del here[second * leaving : (second + _AWAY_SECONDS) * leaving]
                # The highest names, so that the real worker leads.
                await VisitorStore(f"~{number}", here.copy, lambda room: False).publish()
                await asyncio.to_thread(beat, Status(f"~{number}"))
            await asyncio.sleep(1)

    os.nice(10)
    asyncio.run(run())


@asynccontextmanager
async def _crowd(port: int, members: list[Member], elsewhere: Event) -> AsyncIterator[None]:
    """In a process of its own, so that its reading does not delay the players'."""
    from realtime.models import LastVisit

    context = multiprocessing.get_context("spawn")
    connected = context.Event()
    process = context.Process(target=_stay_online, args=(port, members, connected))
    process.start()
    elsewhere.set()
    try:
        if not await asyncio.to_thread(connected.wait, _MAX_CONNECTING_SECONDS):
            raise AssertionError("The crowd could not connect.")
        await asyncio.sleep(_SETTLING_SECONDS)
        yield
        online = await asyncio.to_thread(LastVisit.objects.filter(is_online=True).count)
        if not process.is_alive() or online < 0.98 * MEMBERS:
            raise AssertionError(f"Only {online} are online.")
    finally:
        elsewhere.clear()
        process.kill()
        process.join()


def _stay_online(port: int, members: list[Member], connected: Event) -> None:
    async def visit(member: Member, leave: asyncio.Event, turn: asyncio.Semaphore) -> None:
        address, headers = (
            f"ws://127.0.0.1:{port}/ws/lobby/?page={member.page}",
            {"Cookie": member.cookie},
        )
        while True:
            async with turn:
                socket = await connect(
                    address,
                    additional_headers=headers,
                    proxy=None,
                    ping_interval=None,
                    compression=None,
                    open_timeout=60,
                )
                await socket.send(json.dumps({"type": "nicks", "id": "1", "nicks": member.friends}))
                while '"ack"' not in await socket.recv(decode=True):
                    pass
            waiting.discard(member.cookie)
            if not waiting:
                connected.set()
            reading = asyncio.create_task(_read(socket))
            await leave.wait()
            leave.clear()
            reading.cancel()
            await socket.close()
            await asyncio.sleep(_AWAY_SECONDS)

    async def run() -> None:
        leaves, turn = [asyncio.Event() for _ in members], asyncio.Semaphore(_CONNECTING_AT_ONCE)
        async with asyncio.TaskGroup() as visits:
            for member, leave in zip(members, leaves, strict=True):
                visits.create_task(visit(member, leave, turn))
            await asyncio.to_thread(connected.wait)
            for leave in Random(0).sample(leaves, len(leaves)):
                leave.set()
                await asyncio.sleep(MEMBERS / len(members) / CHANGES_A_SECOND)

    waiting = {member.cookie for member in members}
    os.nice(10)
    asyncio.run(run())


async def _read(socket: Any) -> None:
    async for _ in socket:
        pass


if __name__ == "__main__":
    run_on_each_database(moves)
