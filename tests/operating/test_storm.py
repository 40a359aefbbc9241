import asyncio
import sys

import pytest

from kropki.clock import TimeControl
from tests.operating.faults import BRIEF_FAULTS, FAULTS, STEP_SECONDS, kill_a_worker
from tests.operating.storm import GamesStorm, LostMove, ScriptedGame
from tests.operating.study_storm import StudyStorm
from tests.operating.tournament_storm import TournamentStorm
from tests.support.server import ROOT


def games(count, length=60):
    return [ScriptedGame(seed, length) for seed in range(count)]


def test_no_move_or_edit_is_lost_or_doubled_in_a_short_storm(tmp_path):
    """The clocks outlast a slow machine, but not the step of the system's clock."""
    options = {"tables": 8, "control": TimeControl(STEP_SECONDS * 1000 // 2)}
    storm = StudyStorm.run_and_check(
        tmp_path, games(48, length=24), BRIEF_FAULTS, moves=150, **options
    )
    assert storm.acknowledged >= 150
    assert storm.faults.total() == len(BRIEF_FAULTS)


@pytest.mark.slow
def test_no_move_or_edit_is_lost_or_doubled_and_no_game_is_lost_on_time(tmp_path):
    storm = StudyStorm.run_and_check(tmp_path, games(150), FAULTS, moves=1000)
    assert storm.acknowledged > 2000
    assert storm.faults.total() == len(FAULTS)


@pytest.mark.slow
def test_the_storm_catches_a_server_that_acknowledges_before_it_commits(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    careless = sys.executable, ROOT / "tests/operating/careless_server.py"
    with pytest.raises((ExceptionGroup, LostMove)) as caught:
        GamesStorm.run_and_check(
            tmp_path, games(50), [kill_a_worker] * 4, moves=200, command=careless
        )
    assert caught.type is LostMove or caught.group_contains(LostMove)


@pytest.mark.slow
def test_a_swiss_and_an_arena_of_24_each_lose_no_result_and_double_no_game(tmp_path):
    with TournamentStorm.on_two_workers(tmp_path) as storm:
        storm.prepare(players=24, rounds=5)
        asyncio.run(asyncio.wait_for(storm.run(FAULTS), 900))
        swiss, arena = storm.check(*storm.swiss), storm.check(*storm.arena)
    assert storm.rounds_in_storm > 1
    assert len({frozenset([each["blue"], each["red"]]) for each in swiss}) == len(swiss) == 5 * 12
    assert len(arena) > 2 * 12
