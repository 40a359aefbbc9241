from django.db.models import F
from django_tasks_db.models import DBTaskResult

from runtime import task_store
from runtime.task_dispatcher import Claim, Dispatcher


def run_tasks():
    """Runs each waiting task once, however long it was to wait, and those that they queue.

    Each batch has a new dispatcher, so nothing is paced or stays backed off.
    """
    task_store.waiting().update(run_after=F("enqueued_at"))
    tried = set()
    while due := DBTaskResult.objects.ready().exclude(pk__in=tried).first():
        dispatcher = Dispatcher("own")
        lane = dispatcher.lane(due.queue_name)
        line = task_store.due(lane.name, due.priority).exclude(pk__in=tried)
        [batch] = dispatcher.exchange([Claim(lane, [line], lane.queue.batch_size)])
        report = lane.queue.run(batch.tasks)
        tried |= {task.pk for task in batch.tasks[: len(report.errors)]}
        dispatcher.finish(batch, report)
        dispatcher.exchange()
