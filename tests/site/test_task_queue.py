import asyncio
from unittest.mock import Mock

import pytest
from django.db import transaction
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from runtime import task_queue

done = []


@task
def note(word):
    if word == "fails":
        raise LookupError(word)
    done.append(word)


@pytest.fixture(autouse=True)
def _fresh_queue():
    done.clear()


def test_a_task_stands_or_falls_with_its_transaction():
    with transaction.atomic():
        note.enqueue("undone")
        transaction.set_rollback(True)
    note.enqueue("kept")
    for _ in range(2):
        task_queue.drain("own", ["own"])
    assert (done, DBTaskResult.objects.exists()) == (["kept"], False)


def test_a_task_is_taken_over_only_from_a_worker_that_is_gone():
    note.enqueue("begun")
    DBTaskResult.objects.get().claim("other")
    task_queue.drain("own", ["own", "other"])
    assert done == []
    task_queue.drain("own", ["own"])
    assert done == ["begun"]


def test_a_task_that_fails_is_logged_and_holds_up_no_other(caplog):
    note.enqueue("fails")
    note.enqueue("next")
    task_queue.drain("own", ["own"])
    assert (done, "LookupError" in caplog.text) == (["next"], True)


def test_a_task_that_keeps_failing_waits_longer_each_time_and_is_then_given_up():
    note.enqueue("fails")
    task_queue.drain("own", ["own"])
    waits = []
    while waiting := DBTaskResult.objects.first():
        waits.append((waiting.run_after - waiting.finished_at).total_seconds())
        assert len(waits) < task_queue.MAX_ATTEMPTS
        DBTaskResult.objects.update(run_after=timezone.now())
        task_queue.drain("own", ["own"])
    assert waits == sorted(waits)
    # As the privacy page says.
    assert round(sum(waits) / 3600) == 8


def test_a_task_that_kills_every_worker_is_given_up():
    note.enqueue("deadly")
    for _ in range(task_queue.MAX_ATTEMPTS):
        DBTaskResult.objects.get().claim("dead")
    task_queue.drain("own", ["own"])
    assert (done, DBTaskResult.objects.exists()) == ([], False)


def test_the_runner_is_woken_by_the_commit(monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(task_queue, "_loop", Mock(call_soon_threadsafe=lambda call: call()))
    monkeypatch.setattr(task_queue, "has_work", {"default": asyncio.Event()})
    with django_capture_on_commit_callbacks(execute=True):
        note.enqueue("soon")
        assert not task_queue.has_work["default"].is_set()
    assert task_queue.has_work["default"].is_set()
