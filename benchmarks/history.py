"""What a page of history costs as games pile up, and what an export holds in memory."""

import gc
import subprocess
import sys
import tracemalloc
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from statistics import median

from django.db import connection, transaction

from benchmarks.common import report, scratch_site, time_call
from tests.support import services

FEW_GAMES, MANY_GAMES = 20_000, 200_000
SMALL_EXPORT_GAMES, BIG_EXPORT_GAMES = 1000, 10_000
MOVES_PER_GAME = 40
PLAYERS = 100
GAMES_PER_DAY = 1000
REPEATS = 41
_START = datetime(2020, 1, 1, tzinfo=UTC)


def main(database: str) -> bool:
    from games.models import Game

    template_id = _played_game()
    times, peaks = [], []
    for size, exported in ((FEW_GAMES, SMALL_EXPORT_GAMES), (MANY_GAMES, BIG_EXPORT_GAMES)):
        _add_copies(template_id, Game.objects.count(), size)
        times.append(_time_pages(size))
        peaks.append(_peak_while_exporting(template_id, exported))
    are_met = []
    for name, few in times[0].items():
        many = times[1][name]
        measure = f"{database}: {name}, {MANY_GAMES} games against {FEW_GAMES}"
        are_met.append(report(measure, many / few, 2, f"{many * 1e3:.1f} and {few * 1e3:.1f} ms"))
    small, big = peaks
    measure = f"{database}: peak memory exporting {BIG_EXPORT_GAMES} against {SMALL_EXPORT_GAMES}"
    are_met.append(report(measure, big / small, 1.2, f"{big / 1e6:.2f} and {small / 1e6:.2f} MB"))
    return all(are_met)


def _time_pages(size: int) -> dict[str, float]:
    from games.history.search import PAGE_SIZE
    from runtime import timestamps

    def with_share_left(share: float) -> str:
        return f"after={timestamps.from_datetime(_ended_at(int(size * share)))}_z"

    full_pages = {
        "first page": "",
        "deep page": with_share_left(0.05),
        "one player": "player=p7",
        "one player, deep, games won": f"player=p7&result=won&{with_share_left(0.2)}",
        "rules, board and result": "variant=old-standard&size=39x32&result=red",
    }
    times = {name: _time_page(query, PAGE_SIZE) for name, query in full_pages.items()}
    return times | {"a board that nobody plays on": _time_page("size=52x52", 0)}


def _time_page(query: str, rows: int) -> float:
    from django.test import Client

    get = partial(Client(HTTP_HOST="localhost").get, f"/games/?{query}")
    # Drawing the rows is most of the cost, so only pages of one length can be compared.
    if (shown := get().content.count(b'class="about"')) != rows:
        raise AssertionError(f"?{query} shows {shown} games.")
    return median(time_call(get) for _ in range(REPEATS))


def _peak_while_exporting(template_id: str, count: int) -> float:
    """Returns Python's peak allocation, in bytes, while so many games are exported.

    The process's own size would hide any growth.
    """
    from games.history.exports import export_response
    from games.history.search import Search

    _copy_events(template_id, count)

    tracemalloc.start()
    response = export_response(Search(since=_START.date(), until=_ended_at(count).date()))
    blue_moves = 0
    for chunk in response:
        blue_moves += chunk.count(b";B[")
        # Games and their seats form cycles, and a short export may end before any full collection.
        gc.collect()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if blue_moves != count * MOVES_PER_GAME // 2:
        raise AssertionError(f"The export has {blue_moves} of Blue's moves.")
    return peak


def _played_game() -> str:
    from accounts.models import User
    from kropki import Colour
    from tests.support.matches import Match

    players = [User.objects.create(nick=f"p{number}") for number in range(PLAYERS)]
    moves = [x + y for x in "abcdefghij" for y in "aceg"][:MOVES_PER_GAME]
    match = Match(*players[:2], width=15, height=15, now=1_500_000_000_000)
    return str(match.play(" ".join(moves)).won_by(Colour.BLUE).id)


def _ended_at(number: int) -> datetime:
    return _START + timedelta(days=(number - 1) / GAMES_PER_DAY)


def _add_copies(template_id: str, first: int, last: int) -> None:
    from games.models import Game, Seat
    from kropki import Variant

    random, row = Random(first), Game.objects.values().get(pk=template_id)
    for start in range(first, last, 5000):
        games, seats = [], []
        for number in range(start, min(start + 5000, last)):
            width, height = random.choice([(15, 15), (20, 20), (30, 30), (39, 32)])
            own = {"id": f"g{number:07}", "ended_at": _ended_at(number), "width": width}
            own |= {"height": height, "variant": random.choice([*Variant])}
            games.append(Game(**row | own | {"winner": random.choice(["blue", "red"])}))
            users = random.sample(range(1, PLAYERS + 1), 2)
            seats += [
                Seat(game=games[-1], colour=colour, user_id=user, ended_at=_ended_at(number))
                for colour, user in zip(("blue", "red"), users, strict=True)
            ]
        with transaction.atomic():
            Game.objects.bulk_create(games)
            Seat.objects.bulk_create(seats)
    if connection.vendor == "postgresql":
        # As autovacuum would within a minute. Nothing does so for SQLite.
        connection.cursor().execute("ANALYZE")


def _copy_events(template_id: str, count: int) -> None:
    from tests.support import backstage

    backstage.pack(template_id)
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM games_packedevents WHERE game_id <> %s", [template_id])
        cursor.execute(
            "INSERT INTO games_packedevents (game_id, version, data)"
            " SELECT game.id, pack.version, pack.data"
            " FROM games_game game, games_packedevents pack"
            " WHERE pack.game_id = %s AND game.id BETWEEN 'g0000001' AND %s AND game.id <> %s",
            [template_id, f"g{count:07}", template_id],
        )
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE games_packedevents")


if __name__ == "__main__":
    if sys.argv[1:]:
        with scratch_site(sys.argv[2]):
            sys.exit(0 if main(sys.argv[1]) else 1)
    # A process for each, because Django is set up once.
    with services.postgresql() as server:
        runs = [("SQLite", ""), ("PostgreSQL", server.url)]
        sys.exit(
            max(subprocess.call([sys.executable, "-m", "benchmarks.history", *run]) for run in runs)
        )
