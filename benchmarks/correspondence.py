"""What 100,000 running correspondence games cost live play. Arguments name the databases.

Two servers, one with them and one without, are measured in turn while the other is stopped.
"""

import asyncio
import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import mean, median
from typing import Any

from benchmarks.common import report_pairs, scratch_site, time_call
from benchmarks.players import connect_to_game, play_all, replays, wait_for_message
from benchmarks.records import long_territory_games
from benchmarks.servers import database_url, running_server
from kropki import Options
from kropki.clock import TimeControl
from tests.support.clients import Person

CORRESPONDENCE_GAMES = 100_000
REPEATS = 5
TARGET = 1.5
_COPIES_AT_ONCE = 5000
_LIVE_GAMES = 30
_PLAY_SECONDS = 6
_SWEEPS = 200
_MEASURES = (
    "a restart, until a move is taken",
    "the median live move",
    "the mean live move",
    "a sweep",
)


@contextmanager
def _site(database: str, correspondence_games: int) -> Iterator[Any]:
    from tests.support import backstage

    with database_url(database) as url, running_server(DATABASE_URL=url) as server:
        server.kill()
        if correspondence_games:
            nicks = server.backstage(backstage.log_ins, 2)
            game_id = server.backstage(
                backstage.start, *nicks, Options(), TimeControl.correspondence(3)
            )
            for position, (colour, dot) in enumerate([("blue", "jj"), ("red", "jk")]):
                server.backstage(backstage.move, game_id, colour, position, dot)
            for _ in range(correspondence_games // _COPIES_AT_ONCE):
                server.backstage(backstage.copy_game, game_id, _COPIES_AT_ONCE)
        yield server


async def _measure(server: Any) -> tuple[float, ...]:
    """Returns the seconds of each of `_MEASURES`."""
    from tests.support import backstage

    cookies = server.backstage(backstage.log_ins, 2)
    game_id = server.backstage(backstage.start, *cookies, Options(), TimeControl(60_000))
    began = time.perf_counter()
    server.start()
    async with connect_to_game(server, game_id, next(iter(cookies.values()))) as socket:
        await socket.send(json.dumps({"type": "move", "id": "1", "position": 0, "move": "aa"}))
        restart = await wait_for_message(socket, '{"type":"ack"') - began
    # With someone in the lobby, so that it is drawn.
    lobby = Person.guest(server).connect("/ws/lobby/")
    async with replays(server, long_territory_games(), _LIVE_GAMES) as games:
        moves = (await play_all(games, _PLAY_SECONDS, interval=0.5)).to_opponent
    lobby.close()
    server.kill()
    return restart, median(moves), mean(moves), server.backstage(_time_a_sweep)


def _time_a_sweep() -> float:
    """All that the leader asks again and again about running games."""
    from games.correspondence.tracking import warn_of_low_time
    from games.models import Game
    from games.play import presence, timeouts
    from runtime import timestamps

    def sweep() -> None:
        timeouts.overdue_games(timestamps.now_ms())
        presence.find_absence_changes([])
        list(Game.objects.live().against_computer().values_list("pk", "seq"))
        warn_of_low_time()

    return median(time_call(sweep) for _ in range(_SWEEPS))


async def main(database: str) -> bool:
    with _site(database, CORRESPONDENCE_GAMES) as full, _site(database, 0) as empty:
        pairs = [(await _measure(full), await _measure(empty)) for _ in range(REPEATS)]
    against = f"with {CORRESPONDENCE_GAMES:,} correspondence games against none"
    are_met = [
        report_pairs(f"{database}: {name}, {against}", [(a[at], b[at]) for a, b in pairs], TARGET)
        for at, name in enumerate(_MEASURES)
    ]
    return all(are_met)


if __name__ == "__main__":
    with scratch_site():
        met = [asyncio.run(main(name)) for name in sys.argv[1:] or ("sqlite", "postgresql")]
    sys.exit(0 if all(met) else 1)
