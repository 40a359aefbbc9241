"""What the lobby and presence cost as the site grows. Arguments name the parts to run."""

import asyncio
import os
import time
from contextlib import ExitStack
from itertools import product
from typing import Any

from benchmarks.common import report, report_pairs, run_parts, scratch_site, time_call
from benchmarks.servers import measure_cpu_seconds, running_server
from kropki import Colour, Options
from tests.support import services

READERS = 300
DRAWINGS = 21
SIMULATED_WORKERS = 10
SETTLING_SECONDS = 8
IDLE_SECONDS = 20


def followers() -> bool:
    """Times one drawing with the views of all its readers, who are members in the lobby."""
    from accounts.models import Relationship
    from games.lobby.drawing import draw
    from games.lobby.readers import Reader, Readers

    online = _new_members("reader", READERS)
    ids, readers = list(online), {Reader(user_id, "en") for user_id in online}

    def refresh() -> None:
        Readers(readers).views(draw(online, ["en"]))

    pairs = []
    for round_number in range(1, DRAWINGS + 1):
        Relationship.objects.all().delete()
        without = time_call(refresh)
        Relationship.objects.bulk_create(
            Relationship(owner_id=owner, other_id=other, kind=Relationship.Kind.FOLLOWS)
            for owner, other in zip(ids, ids[round_number:] + ids[:round_number], strict=True)
        )
        pairs.append((time_call(refresh), without))
    return report_pairs(f"A lobby drawing with {READERS} followers, against none", pairs, 2)


def presence() -> bool:
    """Two real workers have one reader each, and simulated workers report everyone else."""
    from django.conf import settings

    from realtime.models import Worker
    from tests.support import users

    with services.redis() as redis, ExitStack() as stack:
        settings.REDIS_URL = redis.url
        shared = {"REDIS_URL": redis.url, "KROPKI_DATA_DIR": os.environ["KROPKI_DATA_DIR"]}
        servers: dict[str, Any] = {}
        for _ in range(2):
            server = stack.enter_context(running_server(**shared))
            stack.callback(users.new_member(server).connect("/ws/lobby/").close)
            servers[Worker.objects.exclude(name__in=servers).latest("seen_at").name] = server
        leader_first = [servers[name] for name in sorted(servers)]
        with asyncio.Runner() as runner:
            few, many = (
                runner.run(_idle_ms_a_second(leader_first, _players_at_tables(count)))
                for count in (1000, 100_000)
            )
    print(f"The leader's idle processor time: {many[0]:.0f} and {few[0]:.0f} ms a second")
    measure = "A worker's idle processor time with 100,000 online elsewhere, against 1,000"
    return report(measure, many[1] / few[1], 2, f"{many[1]:.0f} and {few[1]:.0f} ms a second")


async def _idle_ms_a_second(servers: list[Any], visitors: list[Any]) -> list[float]:
    from realtime import workers
    from realtime.visitors import VisitorStore, snapshot_key
    from runtime import redis_client

    # The highest names, so that a real worker leads.
    names = [f"~{number}" for number in range(SIMULATED_WORKERS)]
    for number, name in enumerate(names):
        await VisitorStore(
            name, visitors[number::SIMULATED_WORKERS].copy, lambda room: True
        ).publish()

    async def keep_alive(seconds: int) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            for name in names:
                if not await redis_client.client().expire(snapshot_key(name), seconds):
                    raise AssertionError("A simulated worker's visitors are not in Redis.")
                await asyncio.to_thread(workers.beat, workers.Status(name))
            await asyncio.sleep(1)

    await keep_alive(SETTLING_SECONDS)
    _, used = await measure_cpu_seconds(servers, keep_alive(IDLE_SECONDS))
    return [seconds / IDLE_SECONDS * 1e3 for seconds in used]


def _players_at_tables(count: int) -> list[Any]:
    from games.play.presence import room_of
    from realtime.visitors import Visitor
    from tests.support import backstage

    members = _new_members(f"of{count}-", count)
    blue, red, *_ = members.values()
    game_id = backstage.start_without_hurry(blue, red, Options(), None, None)
    seats = product(map(room_of, backstage.copy_game(game_id, count // 2)), Colour)
    return [
        Visitor(user_id, *seat, nick)
        for (user_id, nick), seat in zip(members.items(), seats, strict=True)
    ]


def _new_members(stem: str, count: int) -> dict[int, str]:
    from accounts.models import User

    nicks = (f"{stem}{number}" for number in range(count))
    users = (User(nick=each, nick_key=each, nick_skeleton=each) for each in nicks)
    created = User.objects.bulk_create(users, 2000)
    return {user.pk: user.nick for user in created}


if __name__ == "__main__":
    with services.postgresql() as database, scratch_site(database.url):
        run_parts(followers, presence)
