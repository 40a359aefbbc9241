"""A round of a Swiss of 500, with real sockets for every player, beside other people's games.

The players open the tournament's page, go to their tables when they are called, play at a human
pace, and come back when their games end. Other games and a visitor of the front page are timed.
Most come with an empty cache. A browser keeps only the files that the server marks as immutable.
"""

import asyncio
import json
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random
from statistics import median
from typing import Any

import aiohttp

from benchmarks.common import report
from benchmarks.players import Replay, Timings, percentile, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import run_on_each_database, scratch_server
from benchmarks.swiss_players import Field

PLAYERS = 500
FIRST_VISITS = 300
ROUNDS_PLAYED = 4
OTHER_GAMES = 10
QUIET_SECONDS = 8
ARRIVAL_SECONDS = 45
WAITING_SECONDS = 5
# Long enough for every table to have opened all of its sockets.
PLAYING_SECONDS = 35
_MOVE_INTERVAL_SECONDS = 0.5
_PAGE_INTERVAL_SECONDS = 0.25
_TIMEOUT_SECONDS = 180

Samples = list[tuple[float, float]]
"""When each began, by the system's clock, and its seconds."""


def half_played_swiss(nicks: list[str]) -> str:
    """Stores a Swiss with random results, whose next round waits for `resume`."""
    from django.utils import timezone

    from accounts.models import User
    from tournaments.formats.results import Result
    from tournaments.forms import TournamentForm
    from tournaments.models import Entry, Pairing, schedule_of

    form = TournamentForm({"name": "Open", "format": "swiss", "rounds": "9", "stakes": "rated"})
    if not form.is_valid():
        raise ValueError(form.errors)
    tournament, random, now = form.tournament(), Random(0), timezone.now()
    tournament.save()
    Entry.objects.bulk_create(
        Entry(tournament=tournament, user=user, rating=1500, seed=seed)
        for seed, user in enumerate(User.objects.filter(nick__in=nicks), 1)
    )
    for _ in range(ROUNDS_PLAYED):
        Pairing.objects.bulk_create(
            Pairing(
                tournament=tournament,
                round=meeting.round,
                blue_id=meeting.blue,
                red_id=meeting.red,
                result=random.choice([Result.BLUE, Result.RED]),
                decided_at=now,
            )
            for meeting in schedule_of(tournament).next_round()
        )
    return tournament.pk


def resume(tournament_id: str) -> None:
    from tournaments.models import State, Tournament

    Tournament.objects.filter(pk=tournament_id).update(state=State.RUNNING, round=ROUNDS_PLAYED)


def round_start(tournament_id: str) -> tuple[float, float]:
    """When the first game began, and the seconds that it allows for its first move."""
    from games.models import Game
    from games.play.policy import policy_of

    first = Game.objects.filter(tournament_id=tournament_id).earliest("started_at")
    return first.started_at.timestamp(), policy_of(first).first_move_ms / 1000


class Players:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    async def next_report(self) -> Any:
        if not (self._process.stdout and (line := await self._process.stdout.readline())):
            raise AssertionError("A player was refused, or lost a socket.")
        return json.loads(line)

    async def counts(self) -> Any:
        self._process.send_signal(signal.SIGUSR1)
        return await self.next_report()


@asynccontextmanager
async def players_of(field: Field) -> AsyncIterator[Players]:
    command = sys.executable, "-m", "benchmarks.swiss_players", json.dumps(field)
    process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        yield Players(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


class Bystanders:
    """Other people's games, and a visitor who holds the lobby's socket and reloads its page."""

    def __init__(self, site: str, games: list[Replay]) -> None:
        self._site, self._games = site, games
        self.moves: Samples = []
        self.pages: Samples = []

    @asynccontextmanager
    async def timed(self) -> AsyncIterator[None]:
        self._is_done = False
        async with (
            aiohttp.ClientSession(self._site, raise_for_status=True) as http,
            http.ws_connect("/ws/lobby/") as socket,
            asyncio.TaskGroup() as group,
        ):
            group.create_task(self._drain(socket))
            group.create_task(self._read(http))
            for game in self._games:
                group.create_task(self._play(game))
            yield
            self._is_done = True
            await socket.close()

    async def _drain(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for _ in socket:
            pass

    async def _read(self, http: aiohttp.ClientSession) -> None:
        random = Random(0)
        while not self._is_done:
            await asyncio.sleep(random.uniform(0, 2 * _PAGE_INTERVAL_SECONDS))
            began = time.time()
            async with http.get("/") as response:
                await response.read()
            self.pages.append((began, time.time() - began))

    async def _play(self, game: Replay) -> None:
        random = Random(game.game_id)
        while not self._is_done:
            await asyncio.sleep(random.uniform(0, 2 * _MOVE_INTERVAL_SECONDS))
            began, timings = time.time(), Timings()
            # Long enough to begin one move, and too short for a second.
            await game.play(timings, until=time.perf_counter() + 1e-4)
            self.moves += [(began, seconds) for seconds in timings.to_opponent]


def _report_phases(
    measure: str, samples: Samples, phases: dict[str, tuple[float, float]], maximum: float
) -> bool:
    quiet, *loaded = (
        [seconds * 1e3 for began, seconds in samples if start <= began < end]
        for start, end in phases.values()
    )
    met = [
        report(
            f"{measure} {name}, against quiet",
            median(times) / median(quiet),
            maximum,
            f"{median(times):.1f} and {median(quiet):.1f} ms; 95th percentile"
            f" {percentile(times, 0.95):.0f} and {percentile(quiet, 0.95):.0f} ms;"
            f" {len(times)} timed",
        )
        for name, times in zip([*phases][1:], loaded, strict=True)
    ]
    return all(met)


async def swiss(database: str) -> bool:
    from tests.support import backstage, tournaments, users

    with scratch_server(KROPKI_PROXIES="1") as server:
        organiser, cookies = users.new_member(server), server.backstage(backstage.log_ins, PLAYERS)
        pk = server.backstage(half_played_swiss, [*cookies])
        page = f"/tournaments/{pk}/"
        field = Field(server.url, page, [*cookies.values()], FIRST_VISITS, ARRIVAL_SECONDS)
        async with (
            replays(server, long_territory_games(), OTHER_GAMES) as games,
            asyncio.timeout(_TIMEOUT_SECONDS),
        ):
            others = Bystanders(server.url, games)
            async with others.timed():
                await asyncio.sleep(QUIET_SECONDS)
            quiet_until = time.time()
            async with players_of(field) as players, others.timed():
                arrived_at = await players.next_report()
                await asyncio.sleep(WAITING_SECONDS)
                await asyncio.to_thread(server.backstage, resume, pk)
                # The server does not hear of that write, but a change of its own wakes the leader.
                await asyncio.to_thread(tournaments.made_by, organiser, [])
                seated_at = await players.next_report()
                await asyncio.sleep(PLAYING_SECONDS)
                counts, ended_at = await players.counts(), time.time()
        started_at, first_move_seconds = server.backstage(round_start, pk)
    if counts.get("commands", 0) < PLAYERS or not counts.get("returned"):
        raise AssertionError(f"The round was not played: {counts}.")
    phases = {
        "quiet": (0, quiet_until),
        "beside the whole event": (quiet_until, ended_at),
        f"while {PLAYERS} arrive": (quiet_until, arrived_at),
        "while they wait and are paired": (arrived_at, started_at),
        "while they go to their tables": (started_at, seated_at),
        "while they play": (seated_at, ended_at),
    }
    met = [
        _report_phases(f"{database}: median move", others.moves, phases, 2),
        _report_phases(f"{database}: front page", others.pages, phases, 3),
        report(
            f"{database}: until the last has their table, as a share of the first move's time",
            (seated_at - started_at) / first_move_seconds,
            0.15,
            f"{seated_at - started_at:.1f} s; {counts['files until arrived']} files fetched on"
            f" arrival and {counts['files until seated']} on the way;"
            f" then {counts['commands']} commands, and {counts['returned']} players came back",
        ),
    ]
    return all(met)


if __name__ == "__main__":
    run_on_each_database(swiss)
