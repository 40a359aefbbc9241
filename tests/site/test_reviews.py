"""A review as a durable task, and trying again. test_advice.py says who may have them."""

import json
import time
from functools import partial

import pytest
from django_tasks_db.models import DBTaskResult

from kropki import Variant
from kropki.computer import player
from runtime.computer import jobs, pool
from runtime.process_pool import ProcessFailed
from studies.models import Review
from studies.reviews import services, tasks, turning_points
from tests.support import missed_capture
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED
from tests.support.matches import Match
from tests.support.reviewing import reviewed, think_in_this_process
from tests.support.tasks import run_tasks


@pytest.fixture(autouse=True)
def _computer(compiled_search, monkeypatch):
    think_in_this_process(monkeypatch)


@pytest.fixture
def finished(member, other):
    def play(variant=OLD_STANDARD):
        game = Match(member, other, variant, dots=missed_capture.SET_UP)
        return game.play(missed_capture.MOVES).won_by(RED)

    return play


def ask(client, game, **extra):
    return client.post(f"{game.url}review/", {}, "application/json", **extra).json()


def attempt(client, game, **body):
    return client.post(f"{game.url}review/try/", json.dumps(body), "application/json")


@pytest.mark.parametrize("variant", Variant)
def test_a_missed_capture_is_found_with_its_line_and_the_graph_s_figures(client, finished, variant):
    review = reviewed(client, finished(variant).url).json()
    mistake = review["mistakes"][0]
    assert (mistake["move"], mistake["better"]) == (1, missed_capture.CAPTURE)
    assert mistake["loss"] > 0
    assert (mistake["line"][0]["dot"], mistake["line"][0]["colour"]) == ("dd", "blue")
    assert [each["step"] for each in review["estimates"]] == [0, 1, 2]
    assert review["estimates"][0]["lead"] > review["estimates"][2]["lead"]


def test_a_game_that_ends_after_stop_is_reviewed_up_to_its_score(client, member, other):
    game = Match(member, other, NO_TERRITORY).play("ee aa")
    game.send(BLUE, "stop")
    game.play("ab").send(RED, "stop")
    estimates = reviewed(client, game.url).json()["estimates"]
    assert estimates[-1] == {"step": 5, "lead": -1, "win_chance": 0}


def test_a_review_steps_over_set_up_dots_and_a_second_move_in_a_row(client):
    record = "(;GM[40]SZ[7];B[cc];W[dd];AE[cc]AB[ee];W[cc];B[bb];B[bc];AE[bb])"
    review = reviewed(client, client.post("/games/import/", {"text": record}).url).json()
    assert [each["step"] for each in review["estimates"]] == [0, 1, 2, 3, 4, 5, 6]


def test_it_is_computed_once_for_everybody(client, client_of, member, finished):
    game = finished()
    assert ask(client, game) == ask(client_of(member), game)
    assert DBTaskResult.objects.count() == 1
    run_tasks()
    assert ask(client, game) == ask(client_of(member), game)
    assert not DBTaskResult.objects.exists()


@pytest.mark.parametrize("is_given_up", [False, True])
def test_it_goes_on_from_where_the_computer_failed(client, finished, monkeypatch, is_given_up):
    game, submit = finished(), pool.submit
    unbroken = reviewed(client, game.url).json()
    Review.objects.all().delete()

    def dies_after_the_scan(client, job, seconds):
        if job.func is not jobs.scan:
            raise ProcessFailed
        return submit(client, job, seconds)

    monkeypatch.setattr(pool, "submit", dies_after_the_scan)
    stalled = reviewed(client, game.url).json()
    assert (stalled["done"], stalled["is_delayed"]) == (3, True)
    monkeypatch.setattr(pool, "submit", submit)
    if is_given_up:
        DBTaskResult.objects.all().delete()
    assert reviewed(client, game.url).json() == unbroken


def test_after_a_long_wait_one_job_scans_many_positions_with_the_same_result(
    client, finished, monkeypatch
):
    game, submit, scans = finished(), pool.submit, []
    unhurried = reviewed(client, game.url).json()
    Review.objects.all().delete()

    def after_a_wait(client, job, seconds):
        if job.func is jobs.scan:
            scans.append(job := partial(jobs.scan, *job.args[:-1], time.time() - 3000))
        return submit(client, job, seconds)

    monkeypatch.setattr(pool, "submit", after_a_wait)
    monkeypatch.setattr(jobs, "MAX_SCAN_SECONDS", 1000)
    monkeypatch.setattr(tasks, "MAX_POSITIONS_IN_A_JOB", 2)
    assert reviewed(client, game.url).json() == unhurried
    assert len(scans) == 2


def test_those_that_wait_know_their_places_and_a_first_request_goes_ahead_of_a_third(
    client, finished
):
    games = [finished() for _ in range(4)]
    assert [ask(client, game)["place"] for game in games[:3]] == [1, 2, 3]
    assert ask(client, games[3], REMOTE_ADDR="192.0.2.1")["place"] == 2
    assert [ask(client, game)["place"] for game in games] == [1, 3, 4, 2]


def test_one_that_has_begun_shows_its_progress_and_moves_the_others_up(
    client, finished, monkeypatch
):
    first, second, submit, seen = finished(), finished(), pool.submit, []

    def looking(*arguments):
        seen.append((ask(client, first), ask(client, second)))
        return submit(*arguments)

    ask(client, first), ask(client, second)
    monkeypatch.setattr(pool, "submit", looking)
    monkeypatch.setattr(tasks, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(jobs, "MAX_SCAN_SECONDS", 0)
    run_tasks()
    steps = [(one["place"], one["done"], other["place"]) for one, other in seen[:3]]
    assert steps == [(0, 0, 1), (0, 1, 1), (0, 2, 1)]


def test_the_work_stops_when_the_review_is_deleted(client, finished, monkeypatch):
    submit, submitted = pool.submit, []

    def deleting(*arguments):
        submitted.append(Review.objects.all().delete())
        return submit(*arguments)

    ask(client, finished())
    monkeypatch.setattr(pool, "submit", deleting)
    monkeypatch.setattr(tasks, "SAVE_EVERY_SECONDS", 0)
    run_tasks()
    assert (len(submitted), Review.objects.count()) == (1, 0)


def test_a_full_queue_refuses_only_new_reviews(client, finished, monkeypatch):
    monkeypatch.setattr(services, "MAX_QUEUED", 1)
    first, second = finished(), finished()
    assert [ask(client, first)["place"] for _ in range(2)] == [1, 1]
    assert "Too many reviews" in ask(client, second)["message"]
    run_tasks()
    assert ask(client, second)["place"] == 1


def test_while_the_search_is_compiled_a_review_says_so_and_a_question_does_not_wait(
    client, finished, monkeypatch
):
    game = finished()
    reviewed(client, game.url)
    monkeypatch.setattr(pool, "is_compiling", lambda: True)
    assert ask(client, finished())["is_delayed"]
    assert "not ready" in attempt(client, game, move=1, choice={"move": "aa"}).json()["message"]


def test_no_job_holds_a_quiet_computer_for_more_than_one_search(client, finished, monkeypatch):
    game, submit, think, searches = finished(), pool.submit, player.think, []

    def new_job(*arguments):
        searches.append(0)
        return submit(*arguments)

    def counted(*arguments, **options):
        searches[-1] += 1
        return think(*arguments, **options)

    monkeypatch.setattr(pool, "submit", new_job)
    monkeypatch.setattr(player, "think", counted)
    # As if no job had waited, however busy this machine is.
    monkeypatch.setattr(jobs, "SCAN_SHARE_OF_WAIT", 0)
    reviewed(client, game.url)
    assert attempt(client, game, move=1, choice={"move": "aa"}).status_code == 200
    assert set(searches) == {1}


def test_a_task_that_is_not_the_review_s_own_adds_nothing(client, finished):
    game = finished()
    ask(client, game)
    DBTaskResult.objects.all().delete()
    tasks.compute_review.enqueue(game_id=game.id)
    run_tasks()
    assert Review.objects.get().estimates == []


def test_only_new_reviews_count_against_the_rate(client, finished, settings):
    settings.RATES = settings.RATES | {"reviews": "1 per hour"}
    first, second = finished(), finished()
    statuses = [
        client.post(f"{game.url}review/", {}, "application/json").status_code
        for game in (first, first, second)
    ]
    assert statuses == [200, 200, 429]


def test_each_side_s_worst_are_kept_and_an_overlooked_point_counts_once():
    def mistake(move, severity, better):
        colour = (RED, BLUE)[move % 2]
        return {"move": move, "colour": colour, "severity": severity, "better": better}

    blues = [mistake(move, move, f"a{move}") for move in range(1, 13, 2)]
    reds = [mistake(2, 0.1, "cc"), mistake(4, 0.3, "cc"), mistake(6, 0.2, "cc")]
    assert [each["move"] for each in turning_points.largest(blues + reds)] == [4, 5, 7, 9, 11]


def test_a_try_is_compared_with_the_game_s_move_and_the_best(client, finished):
    game = finished()
    reviewed(client, game.url)
    grades = [
        attempt(client, game, move=1, choice={"move": dot}).json() for dot in ("dd", "ia", "aa")
    ]
    best, played, corner = grades
    assert (best["verdict"], best["tried"]) == ("best", best["best"])
    assert (played["verdict"], played["tried"]) == ("played", played["played"])
    assert corner["verdict"] in ("better", "no-better")
    assert corner["tried"]["lead"] < corner["best"]["lead"]


def test_a_bad_try_is_refused_with_the_reason(client, finished):
    game = finished()
    assert attempt(client, game, move=1, choice={"move": "dd"}).status_code == 404
    reviewed(client, game.url)
    for body, reason in [
        ({"move": 1, "choice": {"move": "cc"}}, "already"),
        ({"move": 1, "stop": True}, "STOP"),
        ({"move": 1}, "either"),
        ({"move": 99, "stop": True}, "nothing to try"),
    ]:
        assert reason in attempt(client, game, **body).json()["message"]
