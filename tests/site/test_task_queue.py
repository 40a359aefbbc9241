import pytest
from django.db import transaction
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
def _fresh_queue(transactional_db):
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
