"""What a finished game takes in the database, and what packing and dumping games cost."""

import asyncio
import gc
import gzip
import json
from collections import deque
from datetime import date
from random import Random
from statistics import median
from typing import Any

from django.db import connection

from benchmarks.common import real_records, report, report_pairs, time_call
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import commands_of, long_territory_games
from benchmarks.servers import run_on_each_database, scratch_server
from kropki import Colour
from kropki.clock import TimeControl
from kropki.sgf.record import Record
from runtime.child_process import GC_THRESHOLD

ROUNDS_OF_RECORDS = 2
SHORT_GAMES, SHORT_MOVES = 150, 20
DUMPED_COPIES, DUMP_REPEATS = 10, 3
BACKLOG_GAMES, BACKLOG_MOVES = 1000, 200
LIVE_GAMES = 10
MOVE_INTERVAL_SECONDS = 0.25
TIMED_SECONDS = 5
_MONTH = date(2020, 9, 1)
_START_MS = 1_599_000_000_000
_TIME_CONTROL = TimeControl(600_000, 25_000)
_MEDIAN_THOUGHT_MS = 5000


def size(database: str) -> bool:
    """Counts every table and index, with the games' own rows, seats and ratings."""
    players = _Players()
    # A table's first row costs PostgreSQL several pages that no later one does.
    _bytes_a_move(players, long_territory_games()[:1])
    records = [*real_records().values()] * ROUNDS_OF_RECORDS
    as_rows, packed, details = _bytes_a_move(players, records)
    measure = f"{database}: bytes a move of a finished game"
    is_met = report(measure, packed, 100, f"{as_rows:.0f} as rows; {details}")
    short = long_territory_games()[:1] * SHORT_GAMES
    as_rows, packed, details = _bytes_a_move(players, short, SHORT_MOVES)
    print(f"{measure} that is short: {packed:.0f}; {as_rows:.0f} as rows; {details}")
    return is_met


def dump(database: str) -> bool:
    """The yardstick is parsing the games' events as JSON, as any reader of their rows must."""
    from games.history.dumps import Dump
    from games.models import Game
    from games.play.events import load_events_by_game
    from runtime import timestamps
    from tests.support import backstage

    players = _Players()
    game_ids = [players.play(record) for record in real_records().values()]
    events = [each for _, game in load_events_by_game(game_ids) for each in game]
    texts = [*map(json.dumps, events)] * (1 + DUMPED_COPIES)
    for game_id in game_ids:
        backstage.copy_game(game_id, DUMPED_COPIES)
    # Copies that follow each other would be quicker to compress than real games.
    for number, game_id in enumerate(Game.objects.order_by("pk").values_list("pk", flat=True)):
        Game.objects.filter(pk=game_id).update(ended_at=timestamps.to_datetime(_START_MS + number))
    gc.set_threshold(GC_THRESHOLD)
    pairs = [
        (time_call(Dump(_MONTH).write), time_call(lambda: deque(map(json.loads, texts), 0)))
        for _ in range(DUMP_REPEATS)
    ]
    sgf = gzip.decompress(Dump(_MONTH).path.read_bytes())
    moves = sum(each["kind"] == "move" for each in events) * (1 + DUMPED_COPIES)
    if (written := sgf.count(b";B[") + sgf.count(b";W[")) != moves:
        raise AssertionError(f"The dump has {written} of {moves} moves.")
    games = f"{sgf.count(b'GM[40]')} games with {moves} moves"
    return report_pairs(f"{database}: dumping {games}, against parsing their events", pairs, 4)


async def backlog(database: str) -> bool:
    from tests.support import backstage

    quiet, _ = await _time_moves()
    game_id = await asyncio.to_thread(
        lambda: _Players().play(long_territory_games()[0], BACKLOG_MOVES)
    )
    await asyncio.to_thread(backstage.copy_game, game_id, BACKLOG_GAMES, is_packed=False)
    loaded, packed = await _time_moves()
    if not packed or await asyncio.to_thread(_count_packed) > BACKLOG_GAMES:
        raise AssertionError("The moves were not timed beside the packing.")
    details = (
        f"{median(loaded) * 1e3:.1f} and {median(quiet) * 1e3:.1f} ms; 95th percentiles"
        f" {percentile(loaded, 0.95) * 1e3:.0f} and {percentile(quiet, 0.95) * 1e3:.0f} ms;"
        f" {packed / TIMED_SECONDS:.0f} games of {BACKLOG_MOVES} moves packed a second"
    )
    measure = f"{database}: median move beside the packing of old games, against quiet"
    return report(measure, median(loaded) / median(quiet), 1.5, details)


async def _time_moves() -> tuple[list[float], int]:
    """On a new server. Also returns how many games it packed meanwhile."""
    with scratch_server() as server:
        async with replays(server, long_territory_games(), LIVE_GAMES) as games:
            before = await asyncio.to_thread(_count_packed)
            timings = await play_all(games, TIMED_SECONDS, MOVE_INTERVAL_SECONDS)
            return timings.to_opponent, await asyncio.to_thread(_count_packed) - before


def _count_packed() -> int:
    from games.models import PackedEvents

    return PackedEvents.objects.count()


class _Players:
    """Two members who replay records as rated games, with uneven thought and lag."""

    def __init__(self) -> None:
        from accounts.models import User

        self._users = [User.objects.create(nick=nick) for nick in ("Ala", "Olek")]
        self._random = Random(1)

    def play(self, record: Record, max_moves: int | None = None) -> str:
        from django.db import transaction

        from tests.support.matches import Match

        options, random = record.opening.options, self._random
        terms: dict[str, Any] = {"width": options.width, "height": options.height}
        terms |= {"is_rated": True, "now": _START_MS + random.randrange(10**9)}
        match = Match(*self._users, options.variant, _TIME_CONTROL, record.set_up, **terms)
        with transaction.atomic():
            for position, (colour, move) in enumerate(commands_of(record)[:max_moves]):
                thought = int(_MEDIAN_THOUGHT_MS * random.lognormvariate(0, 1))
                match.now += thought % _TIME_CONTROL.increment
                match.send(colour, "move", random.randrange(200), position=position, move=move)
            if not match.game.ended_at:
                match.won_by(Colour.BLUE)
        return str(match.id)


def _bytes_a_move(
    players: _Players, records: list[Record], max_moves: int | None = None
) -> tuple[float, float, str]:
    """How much the database grows for these games, as rows and then packed."""
    from games.models import Game
    from tests.support import backstage

    before = _bytes_in_use()
    game_ids = [players.play(record, max_moves) for record in records]
    as_rows = _bytes_in_use() - before
    backstage.pack(*game_ids)
    packed = _bytes_in_use() - before
    moves = sum(Game.objects.filter(pk__in=game_ids).values_list("moves", flat=True))
    details = f"{len(game_ids)} games of {moves / len(game_ids):.0f} moves on average"
    return as_rows / moves, packed / moves, details


def _bytes_in_use() -> int:
    """Leaves out the free space that later games will take again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
        else:
            cursor.execute("VACUUM")
            # Each move leaves a dead version of its game's row, and packing leaves dead events.
            cursor.execute("VACUUM FULL games_event, games_game")
            cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        return int(cursor.fetchone()[0])


if __name__ == "__main__":
    run_on_each_database(size, dump, backlog)
