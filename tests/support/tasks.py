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
        report = batch.run()
        tried |= {task.pk for task in batch.tasks[: len(report.errors)]}
        dispatcher.finish(batch, report)
        dispatcher.exchange()


class Leader(Dispatcher):
    """A dispatcher whose batches run in the test's own thread, when the test says."""

    def start(self):
        """Starts all that can start."""
        batches = []
        while started := self.exchange(self.plan()[0]):
            batches += started
        return batches

    def end(self, batches):
        for batch in batches:
            self.finish(batch, batch.run())
        self.exchange()

    def drain(self):
        """Runs all that it can without time passing, and returns how many batches that took."""
        count = 0
        while batches := self.start():
            self.end(batches)
            count += len(batches)
        return count

    def look_around(self, live=("own",), **options):
        self.tidy(self.survey(live, **options))
        self.exchange()
