"""Durable tasks, with the test as the runner and as the clock of pauses."""

import json
from collections import Counter
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult
from prometheus_client import REGISTRY

from runtime import task_dispatcher, task_queue, task_store
from runtime.circuit_breaker import FAILURES_TO_OPEN
from runtime.task_dispatcher import MAX_ATTEMPTS
from runtime.task_queue import URGENT, Pending, Queue, ServiceDown, TemporaryFailure, enqueue_many
from tests.support.tasks import Leader, run_tasks

done, down = [], set()


@task
def note(word, user_id=None):
    if word == "fails":
        raise LookupError(word)
    if word == "busy":
        raise TemporaryFailure(word)
    if word[0] in down:
        raise ServiceDown("No answer")
    done.append(word)


def queue_up(words, user_id=None, **options):
    chosen = note.using(**{"queue_name": "test", **options})
    return [chosen.enqueue(word, user_id=user_id).db_result.pk for word in words.split()]


def words_of(batches):
    return [each.args_kwargs["args"][0] for batch in batches for each in batch.tasks]


def metric(name, **labels):
    return REGISTRY.get_sample_value(f"kropki_{name}", {"queue": "test", **labels}) or 0


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    done.clear()
    down.clear()
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(task_dispatcher, "monotonic", lambda: clock.seconds)
    with patch.dict(task_queue.QUEUES):
        Queue("test")
        yield clock


@pytest.fixture
def leader():
    return Leader("own")


def test_a_task_stands_or_falls_with_its_transaction(leader):
    with transaction.atomic():
        note.enqueue("undone")
        enqueue_many(note, [{"word": "undone too"}])
        transaction.set_rollback(True)
    note.enqueue("kept")
    enqueue_many(note, [{"word": "kept too"}])
    leader.drain()
    assert (done, DBTaskResult.objects.exists()) == (["kept", "kept too"], False)


def test_tasks_run_by_priority_and_then_in_the_order_in_which_they_came_due(leader):
    now = timezone.now()
    queue_up("last", priority=-100)
    queue_up("c d")
    queue_up("b", run_after=now)
    queue_up("not-yet", priority=5, run_after=now + timedelta(hours=1))
    queue_up("a", priority=1)
    leader.drain()
    assert done == ["a", "b", "c", "d", "last"]


def test_a_lane_fills_its_slots_and_keeps_one_more_for_urgent_tasks(leader):
    Queue("test", slots=2, batch_size=2)
    queue_up("a b c d e")
    before, first = metric("tasks_in_flight"), leader.start()
    assert (words_of(first), metric("tasks_in_flight") - before) == ([*"abcd"], 4)
    queue_up("x y z", priority=URGENT)
    urgent = leader.start()
    leader.end(first + urgent)
    assert (words_of(urgent), words_of(leader.start())) == (["x", "y"], ["z", "e"])


def test_lanes_share_their_queue_s_pace_and_urgent_tasks_ignore_it(leader, clock):
    queue = Queue("test", slots=9, batch_size=4, pace_seconds=0.5)
    queue_up("a1 a2 a3", queue_name=queue.lane_for("a"))
    queue_up("b1 b2 b3", queue_name=queue.lane_for("b"))
    assert sorted(words_of(leader.start())) == ["a1", "a2", "b1", "b2"]
    assert leader.plan() == ([], 0.5)
    queue_up("x", priority=URGENT)
    assert words_of(leader.start()) == ["x"]
    clock.seconds += 0.5
    assert sorted(words_of(leader.start())) == ["a3", "b3"]


def test_a_task_is_taken_over_only_from_a_worker_that_is_gone(leader):
    queue_up("begun")
    Leader("other").start()
    leader.look_around(["own", "other"])
    assert leader.start() == []
    leader.look_around()
    assert words_of(leader.start()) == ["begun"]
    leader.look_around()
    assert not task_store.waiting().exists()


def test_a_claim_whose_answer_was_lost_is_taken_up_again(leader):
    queue_up("claimed")
    task_store.claim([task_store.due("test", 0)], 1, "own")
    leader.look_around()
    leader.drain()
    assert done == ["claimed"]


def test_a_task_that_fails_is_logged_and_holds_up_no_other(leader, caplog):
    Queue("test", batch_size=2)
    queue_up("fails " + "busy " * FAILURES_TO_OPEN * 2 + "next")
    leader.drain()
    assert (done, "LookupError" in caplog.text) == (["next"], True)


def test_a_task_that_keeps_failing_waits_longer_each_time_and_is_then_given_up():
    note.enqueue("fails")
    run_tasks()
    waits = []
    while waiting := DBTaskResult.objects.first():
        waits.append((waiting.run_after - waiting.finished_at).total_seconds())
        assert len(waits) < MAX_ATTEMPTS
        run_tasks()
    assert waits == sorted(waits)
    # As the privacy page says.
    assert round(sum(waits) / 3600) == 8


def test_a_task_that_kills_every_worker_is_given_up(leader):
    queue_up("deadly")
    for _ in range(MAX_ATTEMPTS):
        assert Leader("dead").start()
        leader.look_around()
    assert not DBTaskResult.objects.exists()


@pytest.fixture
def backed_off(leader):
    """A queue whose service is down, with the ids of its six tasks."""
    down.add("d")
    queue = Queue("test", batch_size=4, max_pause_seconds=8)
    ids = queue_up("d1 d2 d3 d4 d5 d6")
    leader.drain()
    return SimpleNamespace(queue=queue, ids=ids)


def test_a_service_that_is_down_gets_fewer_and_fewer_probes_which_cost_no_attempt(
    leader, backed_off, clock
):
    probes = []
    for clock.seconds in range(100):
        probes += [clock.seconds] * leader.drain()
    assert probes == [1, 3, 7, *range(15, 100, 8)]
    attempts = Counter(len(each.worker_ids) for each in task_store.waiting())
    assert attempts == {1: FAILURES_TO_OPEN - 1, 0: 7 - FAILURES_TO_OPEN}


def test_a_lane_that_is_backed_off_shows_it_and_recovers_with_one_probe(leader, backed_off, clock):
    leader.look_around()
    assert (metric("queue_backed_off"), metric("tasks_waiting")) == (1, 6)
    assert set(backed_off.queue.in_order().values()) == {Pending.RETRYING}
    down.clear()
    task_store.waiting().update(run_after=F("enqueued_at"))
    assert leader.drain() == 0
    clock.seconds += 1
    assert (leader.drain(), metric("queue_backed_off")) == (2, 0)
    assert not DBTaskResult.objects.exists()


def test_a_lane_that_is_backed_off_holds_up_no_other(leader, backed_off):
    queue_up("elsewhere", queue_name=backed_off.queue.lane_for("other"))
    note.enqueue("aside")
    leader.drain()
    assert sorted(done) == ["aside", "elsewhere"]


def test_an_urgent_task_is_a_probe_at_once_but_only_once(leader, backed_off):
    queue_up("dreset", priority=URGENT)
    assert leader.drain() == 1
    down.clear()
    queue_up("reset", priority=URGENT)
    leader.drain()
    assert done[:2] == ["reset", "dreset"]


def test_tasks_that_always_fail_are_not_every_probe(leader, backed_off, clock):
    for clock.seconds in range(100):
        leader.drain()
    queue_up("sound", priority=-1)
    clock.seconds += 8
    leader.drain()
    assert done == ["sound"]


def test_one_user_s_failures_back_nothing_off(leader):
    down.add("d")
    queue_up("d " * 2 * FAILURES_TO_OPEN, user_id=1)
    queue_up("sound", user_id=2)
    leader.drain()
    assert done == ["sound"]


def test_a_new_leader_forgets_that_a_lane_was_backed_off(backed_off):
    down.clear()
    Leader("new").drain()
    assert len(done) == 4
    assert not DBTaskResult.objects.filter(status=task_store.BACKED_OFF).exists()


def test_a_queue_tells_its_order(leader):
    queue = task_queue.QUEUES["test"]
    [failed], [begun] = queue_up("busy"), queue_up("begun")
    leader.end(leader.start())
    leader.start()
    [second], [first] = queue_up("second"), queue_up("first", priority=1)
    assert list(queue.in_order().items()) == [
        (begun, Pending.RUNNING),
        (first, Pending.QUEUED),
        (second, Pending.QUEUED),
        (failed, Pending.RETRYING),
    ]


def test_a_task_expires_with_a_word_in_the_log_and_the_metrics(leader, caplog):
    Queue("test", lifetime=timedelta(hours=8))
    queue_up("old")
    DBTaskResult.objects.update(enqueued_at=timezone.now() - timedelta(hours=9))
    queue_up("new")
    before = metric("tasks_total", outcome="expired")
    leader.look_around(may_expire=False)
    assert (metric("tasks_waiting"), metric("oldest_task_seconds") // 3600) == (2, 9)
    leader.look_around()
    leader.drain()
    assert (done, metric("tasks_total", outcome="expired") - before) == (["new"], 1)
    assert "in test are expired: 1" in caplog.text


def test_past_its_bound_a_lane_drops_the_oldest_of_the_lowest_priority(leader):
    Queue("test", max_waiting=2)
    queue_up("timed", priority=1)
    queue_up("a b c")
    leader.look_around()
    leader.drain()
    assert done == ["timed", "c"]


def test_the_runner_is_woken_by_the_commit_of_a_task_that_is_due(
    django_capture_on_commit_callbacks,
):
    def wake(**signal):
        done.append("woken")

    task_queue.tasks_committed.connect(wake)
    with django_capture_on_commit_callbacks(execute=True):
        note.enqueue("soon")
        enqueue_many(note, [{"word": "soon"}] * 2)
        queue_up("later", run_after=timezone.now() + timedelta(seconds=10))
        assert done == []
    assert done == ["woken"] * 2


def test_an_idle_leader_makes_one_query(leader, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert leader.plan()[0] == []


def work_of_a_step(leader):
    """The instructions that SQLite runs, or the rows that PostgreSQL reads, to claim and finish."""
    steps = []
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    with CaptureQueriesContext(connection) as queries:
        leader.end(leader.exchange(leader.plan()[0]))
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 0)
        return len(steps)
    with connection.cursor() as cursor:
        for query in queries:
            if query["sql"].split()[0] in ("SELECT", "UPDATE", "DELETE"):
                cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query['sql']}")
                json.loads(json.dumps(cursor.fetchone()[0]), object_hook=steps.append)
    return sum(each.get("Actual Rows", 0) + each.get("Rows Removed by Filter", 0) for each in steps)


@pytest.mark.parametrize("is_analysed", [False, True])
def test_a_step_costs_the_same_however_many_tasks_wait(leader, is_analysed):
    def add(count):
        later = timezone.now() + timedelta(hours=1)
        for options in {}, {"queue_name": "unknown"}, {"priority": 1, "run_after": later}:
            enqueue_many(note.using(**{"queue_name": "test", **options}), [{"word": "w"}] * count)
        for priority in range(-min(count // 4, 50), 0):
            queue_up("w", priority=priority)
        if is_analysed:
            connection.cursor().execute(f"ANALYZE {DBTaskResult._meta.db_table}")

    Queue("test", batch_size=10)
    add(20)
    behind_few = work_of_a_step(leader)
    add(1000)
    assert 0 < work_of_a_step(leader) < 1.2 * behind_few
    assert len(done) == 20
