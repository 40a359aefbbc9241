"""A player who went on vacation after a warning is warned of their new deadline."""

import pytest

from games.models import Game
from runtime import timestamps
from tests.upgrade import release
from tests.upgrade.conftest import DATABASES, released_site
from tests.upgrade.release import execute

HOUR = 3_600_000
CASES = {
    # Days a move, and hours until the deadline and the vacation's end: hours until the warning.
    (14, 100, 0): 76,
    (1, 20, 0): 14,
    (14, 100, 90): 90,
    (14, 10, -5): None,
}


def hours_until_warnings():
    now = timestamps.now_ms()
    played = execute("SELECT id FROM games_game WHERE NOT is_imported ORDER BY id")
    ids = [pk for [pk] in played[: len(CASES)]]
    for pk, (days, left, paused) in zip(ids, CASES, strict=True):
        execute(
            f"UPDATE games_game SET days = {days}, deadline = {now + left * HOUR}, warn_at = NULL,"
            f" to_move = 'red', red_paused_until = {now + paused * HOUR}, ended_at = NULL,"
            f" ending = '' WHERE id = '{pk}'"
        )
    release.migrate()
    return [(at := Game.objects.get(pk=pk).warn_at) and (at - now) / HOUR for pk in ids]


@pytest.mark.parametrize("database", DATABASES)
def test_a_warning_that_lies_ahead_is_set(tmp_path, database):
    with released_site(tmp_path, database, 2) as site:
        assert site.backstage(hours_until_warnings) == list(CASES.values())
