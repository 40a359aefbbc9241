"""Every job that `serve` runs in the background."""

from collections.abc import Callable
from functools import cache, partial

from accounts.idempotency import delete_expired_responses
from games.live.hub import hub
from games.lobby.pairing import delete_stale_seeks
from players.services.deletion import delete_expired_data
from runtime import database, scheduler, task_queue
from runtime.scheduler import Job

_HOUR_SECONDS = 60 * 60


async def _run_due_tasks() -> None:
    await task_queue.run_due_tasks(hub.heartbeat.worker_id, hub.heartbeat.cluster.worker_ids)


def _hourly(clean_up: Callable[[], None]) -> Job:
    return Job(partial(database.run_in_own_thread, clean_up), _HOUR_SECONDS, leader_only=True)


JOBS = [
    Job(hub.beat),
    # On every worker, since only it knows of the moves that wait in its own queue.
    Job(hub.end_overdue_games),
    Job(hub.fill_in_lost_events),
    Job(hub.close_logged_out_sockets),
    Job(hub.computer.poll, wake=hub.computer.has_work),
    Job(hub.chat.refresh, wake=hub.chat.changed),
    Job(hub.refresh_lobby, wake=hub.lobby_changed, throttled=True),
    Job(hub.relay.sync_groups, wake=hub.relay.groups_changed),
    Job(hub.pair_waiting_players, 5, wake=hub.heartbeat.beat_recorded, leader_only=True),
    Job(_run_due_tasks, wake=task_queue.has_work, leader_only=True),
    _hourly(delete_expired_data),
    _hourly(delete_expired_responses),
    _hourly(delete_stale_seeks),
]


@cache
def start() -> None:
    """Starts the hub and the jobs on the running event loop. A second call does nothing."""
    hub.start()
    scheduler.start(JOBS, hub.heartbeat.is_leader)
