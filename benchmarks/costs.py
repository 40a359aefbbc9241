"""What a move, a socket and a crowded site cost on PostgreSQL and Redis. It has no targets."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from statistics import median
from typing import Any, TypeVar

import psutil

from benchmarks.common import scratch_site, time_call
from benchmarks.crowd import crowd
from benchmarks.live import BUSY_GAMES, IDLE_SOCKETS, running_server
from benchmarks.players import play_all, replays
from benchmarks.records import long_territory_games
from kropki_site.open_files import raise_open_file_limit
from tests.support import services

T = TypeVar("T")

PEOPLE_ONLINE = (1000, 10_000, 100_000)
PEOPLE_PER_WORKER = 1000
IDLE_SECONDS = 20


async def measure_cpu_seconds(servers: dict[str, Any], work: Awaitable[T]) -> tuple[T, list[float]]:
    """Awaits `work`, and returns its result with the processor time that each server used."""

    def used(server: Any) -> float:
        parent = psutil.Process(server.process.pid)
        return sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children()])

    before = [*map(used, servers.values())]
    result = await work
    return result, [used(each) - then for each, then in zip(servers.values(), before, strict=True)]


async def time_moves_and_sockets(servers: dict[str, Any]) -> None:
    def show(measure: str, seconds: list[float], count: float) -> None:
        each = (
            f"{name} {used / count * 1e3:.2f}" for name, used in zip(servers, seconds, strict=True)
        )
        print(f"Processor ms {measure}: {', '.join(each)}", flush=True)

    server, records = servers["worker"], long_territory_games()
    for count, seconds, interval in ((BUSY_GAMES, 8, 0), (300, 30, 3)):
        async with replays(server, records, count) as games:
            timings, used = await measure_cpu_seconds(servers, play_all(games, seconds, interval))
        moves = len(timings.to_opponent)
        show(f"a move, at {moves / seconds:.0f} a second in {count} games", used, moves)
    async with crowd(server.port, [game.game_id for game in games], IDLE_SOCKETS):
        _, used = await measure_cpu_seconds(servers, asyncio.sleep(IDLE_SECONDS))
    show("a second for 1,000 idle sockets", used, IDLE_SECONDS * IDLE_SOCKETS / 1000)


def time_periodic_jobs(people: int) -> None:
    """Times the heartbeat and the lobby's refresh, with so many people online and playing."""
    from games.live import workers
    from games.lobby import feed
    from games.models import Worker
    from runtime import timestamps

    own, *elsewhere = _seat_everyone(people)
    # An hour ahead, so that they do not fall silent while this is timed.
    later = timestamps.now_ms() + 3_600_000
    Worker.objects.all().delete()
    Worker.objects.bulk_create(
        Worker(f"w{number}", later, "", visitors) for number, visitors in enumerate(elsewhere)
    )
    beat = partial(workers.beat, "own", own, timestamps.now_ms())
    refresh = partial(feed.views_for, {feed.Reader(None, "en")})
    beating, refreshing = (median(time_call(job) for _ in range(5)) for job in (beat, refresh))
    print(
        f"With {people} online: heartbeat {beating * 1e3:.0f} ms, lobby {refreshing * 1e3:.0f} ms"
    )


def _seat_everyone(people: int) -> list[list[Any]]:
    """Adds players and running games up to that number, and gives each worker's visitors."""
    from django.db import connection

    from accounts.models import User
    from games.models import Game, Seat
    from games.play.presence import Visitor

    row = Game.objects.running().values()[0]
    numbers = range(Seat.objects.filter(game__id__startswith="g-").count(), people)
    users = User.objects.bulk_create(
        User(nick=f"p{n}", nick_key=f"p{n}", nick_skeleton=f"p{n}") for n in numbers
    )
    Game.objects.bulk_create((Game(**row | {"id": f"g-{n // 2}"}) for n in numbers[::2]), 1000)
    Seat.objects.bulk_create(
        Seat(game_id=f"g-{n // 2}", colour=("blue", "red")[n % 2], user=user)
        for n, user in zip(numbers, users, strict=True)
    )
    connection.cursor().execute("ANALYZE")
    seats = Seat.objects.filter(game__id__startswith="g-")
    everyone = [
        Visitor(*seat) for seat in seats.values_list("user", "game", "colour", "user__nick")
    ]
    return [everyone[at : at + PEOPLE_PER_WORKER] for at in range(0, people, PEOPLE_PER_WORKER)]


if __name__ == "__main__":
    raise_open_file_limit()
    with (
        services.postgresql(is_durable=True) as database,
        services.redis() as redis,
        scratch_site(database.url),
    ):
        with running_server(DATABASE_URL=database.url, REDIS_URL=redis.url) as worker:
            asyncio.run(
                time_moves_and_sockets({"worker": worker, "PostgreSQL": database, "Redis": redis})
            )
        for online in PEOPLE_ONLINE:
            time_periodic_jobs(online)
