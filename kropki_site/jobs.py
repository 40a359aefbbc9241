"""The jobs that `serve` runs in the background, besides those of rooms and `live` modules."""

import sys
from collections.abc import Callable
from functools import cache, partial

from django.apps import apps

from clubs.services.closing import delete_long_closed
from games.correspondence.tracking import warn_of_low_time
from games.history import dumps
from games.lobby import busy_hours
from games.lobby.pairing import delete_stale_seeks
from games.lobby.starting_positions import delete_unused_positions
from games.play import recalculation
from games.play.downtime import delete_refunded_outages
from kropki_site import site_name
from notifications.services import delete_old_notifications
from notifications.subscriptions import delete_ended_subscriptions
from notifications.tasks import queue_due_digests
from players.services.deletion import delete_expired_data
from puzzles.solvers import delete_idle_visitors
from realtime import rooms
from realtime.hub import hub
from runtime import database, scheduler
from runtime.scheduler import Job
from runtime.task_runner import TaskRunner
from studies.services import delete_unclaimed_studies

_MINUTE_SECONDS = 60
_HOUR_SECONDS = 60 * _MINUTE_SECONDS


def _live_worker_ids() -> list[str]:
    return [peer.name for peer in hub.heartbeat.cluster.peers]


def _every(seconds: int, work: Callable[[], None]) -> Job:
    return Job(partial(database.run_in_own_thread, work), seconds, leader_only=True)


_hourly = partial(_every, _HOUR_SECONDS)


JOBS = [
    Job(site_name.refresh, 10),
    Job(TaskRunner(hub.heartbeat.worker_id, hub.heartbeat.is_leader, _live_worker_ids).run),
    _every(_MINUTE_SECONDS, warn_of_low_time),
    _every(_MINUTE_SECONDS, queue_due_digests),
    _every(5 * _MINUTE_SECONDS, busy_hours.count_games),
    _hourly(delete_old_notifications),
    _hourly(delete_ended_subscriptions),
    _hourly(delete_expired_data),
    _hourly(recalculation.resume),
    _hourly(dumps.rewrite_outdated),
    _hourly(delete_refunded_outages),
    _hourly(delete_stale_seeks),
    _hourly(delete_unused_positions),
    _hourly(delete_idle_visitors),
    _hourly(delete_unclaimed_studies),
    _hourly(delete_long_closed),
]


@cache
def start() -> None:
    """Starts the hub and the jobs on the running event loop. A second call does nothing."""
    database.enable_timeouts()
    hub.start()
    jobs = [*JOBS, *(kind.job() for kind in rooms.kinds.values())]
    for app in apps.get_app_configs():
        jobs += getattr(sys.modules.get(f"{app.name}.live"), "jobs", ())
    scheduler.start(jobs, hub.heartbeat.is_leader)
