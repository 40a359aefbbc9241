"""A clock runs only while the site could have shown the position and taken the move."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Outage, Seat
from games.play import commands, downtime, submissions, timeouts
from games.play.submissions import Submission
from kropki import Variant
from kropki.clock import TimeControl
from realtime.models import Worker
from tests.support.diagrams import BLUE, RED
from tests.support.matches import START, beat, refused

SECOND = 1000
BONUS = 20 * SECOND
TEN_MINUTES = 600 * SECOND


@pytest.fixture
def game(match):
    """Blue's minute began at START."""
    return match(control=TimeControl(60 * SECOND)).play("aa bb")


def outage(began_s, ended_s, *games):
    game_ids = [game.id for game in games] or None
    began, ended = START + began_s * SECOND, START + ended_s * SECOND
    Outage.objects.create(began=began, ended=ended, game_ids=game_ids)


def refunds(game):
    timeouts.refund_downtime([game.id])
    return [event["time_given"] for event in game.events if event["kind"] == "downtime"]


def test_a_gap_between_heartbeats_is_given_back_once_when_the_game_is_due(game):
    beat("old", START + 40 * SECOND)
    game.now = START + 100 * SECOND
    beat("new", game.now)
    beat("another", game.now + 10)
    assert game.game.seq == 2
    assert (game.sweep(), game.game.deadline - game.now) == ("", 20 * SECOND + BONUS)
    assert refunds(game) == [60 * SECOND + BONUS]


def test_recording_an_outage_reads_and_writes_no_game(game):
    beat("old", START)
    with CaptureQueriesContext(connection) as queries:
        beat("new", START + 60 * SECOND)
    statements = [query["sql"] for query in queries if not query["sql"].startswith("LOCK")]
    assert Outage.objects.count() == 1
    assert [sql for sql in statements if "games_game" in sql or "games_seat" in sql] == []


def test_one_worker_of_two_restarting_is_no_outage(game):
    beat("a", START)
    lost = []
    for second in range(1, 30):
        cluster = beat("b", START + second * SECOND)
        assert (cluster.is_leader, len(cluster.peers)) == ((False, 1) if second <= 5 else (True, 0))
        lost += cluster.lost
    beat("c", START + 30 * SECOND)
    assert [peer.name for peer in lost] == ["a"]
    assert (refunds(game), Worker.objects.count()) == ([], 2)


def test_a_move_that_waited_for_the_database_costs_neither_player(game):
    command = commands.Move(id="1", position=2, move="cc")
    move = Submission(game.id, BLUE, command, arrived=START + 3 * SECOND)
    submissions.submit_batch([move], now=START + 90 * SECOND)
    outage(1, 90)
    assert refunds(game) == []
    assert game.events[-1]["clock"] == {
        "blue": 57 * SECOND,
        "red": 60 * SECOND,
        "running": "red",
        "starts_at": START + 90 * SECOND,
    }


def test_a_move_after_stop_that_waited_for_the_database_keeps_the_outage_owed(match):
    game = match(Variant.NO_TERRITORY, control=TimeControl(60 * SECOND)).play("aa bb")
    game.send(BLUE, "stop", position=2)
    command = commands.Move(id="1", position=3, move="cc")
    move = Submission(game.id, RED, command, arrived=START + 3 * SECOND)
    game.now = START + TEN_MINUTES
    submissions.submit_batch([move], now=game.now)
    outage(3, 600)
    assert (game.sweep(), game.game.deadline - game.now) == ("", 237 * SECOND + BONUS)


def test_a_command_after_a_refund_is_acknowledged_with_its_own_event_each_time(game):
    outage(10, 100)
    command = commands.Move(id="1", position=2, move="cc")
    move = Submission(game.id, BLUE, command, arrived=START + 101 * SECOND)
    assert [submissions.submit(move).seq for _ in range(2)] == [4, 4]
    assert [event["kind"] for event in game.events[2:]] == ["downtime", "move"]


def test_outages_that_overlap_count_once_and_only_for_their_games(game, match):
    other = match(control=TimeControl(60 * SECOND)).play("aa bb")
    outage(10, 30)
    outage(20, 45, game)
    outage(50, 52, game)
    assert downtime.games_owed_time([game.id]) == [game.id]
    assert (refunds(game), refunds(other)) == ([37 * SECOND + BONUS], [20 * SECOND + BONUS])
    outage(5, 51, game)
    assert downtime.games_owed_time([game.id, other.id]) == []


def test_a_game_gets_nothing_for_an_outage_before_it_began(match):
    outage(0, 30)
    assert refunds(match()) == []


def test_an_outage_after_the_clock_was_set_back_is_given_back(game):
    outage(1, 7)
    beat("a", START + 8 * SECOND)
    game.now = START + 8 * SECOND - TEN_MINUTES
    beat("a", game.now)
    game.play("cc")
    beat("restarted", game.now + 100 * SECOND)
    game.now += 100 * SECOND
    assert game.sweep() == ""
    assert refunds(game) == [6 * SECOND + BONUS, 100 * SECOND + BONUS]


def test_no_game_is_swept_past_a_command_that_some_worker_has_in_hand(game):
    for second in range(58, 70):
        now = START + second * SECOND
        beat("busy", now, judged_until=START + 58 * SECOND)
        judged_until = beat("a", now).judged_until
    assert timeouts.overdue_games(now) == [game.id]
    assert timeouts.overdue_games(judged_until) == []


def test_nobody_is_absent_during_an_outage(match):
    game = match(control=TimeControl(TEN_MINUTES)).play("aa bb")
    Seat.objects.update(away_since=START)
    outage(1, 200)
    game.now += 201 * SECOND
    with refused("opponent-not-gone"):
        game.send(RED, "claim")


def test_an_outage_is_kept_until_no_running_game_is_owed_it(game):
    outage(1, 8)
    outage(10, 20)
    downtime.delete_refunded_outages()
    assert refunds(game) == [17 * SECOND + BONUS]
    downtime.delete_refunded_outages()
    assert Outage.objects.count() == 1


@pytest.mark.parametrize(
    ("minutes", "moves", "ending"),
    [(14, "", "time"), (16, "", "aborted"), (16, "cc", "aborted"), (16, "cc dd", "time")],
)
def test_nobody_loses_for_not_waiting_through_a_long_outage(game, minutes, moves, ending):
    outage(1, 60 * minutes)
    game.now += 60 * minutes * SECOND
    game.play(moves).now += TEN_MINUTES
    game.sweep()
    assert game.game.ending == ending


def test_nor_can_the_win_be_claimed_from_them(game):
    outage(1, 3600)
    game.now += 3600 * SECOND
    game.play("cc")
    Seat.objects.filter(colour=RED).update(away_since=game.now - TEN_MINUTES)
    game.send(BLUE, "claim")
    assert game.game.ending == "aborted"
