"""The sockets of tables, the lobby and news, and the work that keeps them up to date."""

from games.live import attendance, embed_consumer, services, table_consumer  # noqa: F401
from games.live.packer import Packer
from realtime.hub import hub
from runtime.scheduler import Job

jobs = [
    Job(services.clocks.refund_local_games, 5, hub.heartbeat.subscribe()),
    Job(services.clocks.end_overdue_games, 5, hub.heartbeat.subscribe(), leader_only=True),
    Job(attendance.track_visitors, 5, hub.heartbeat.subscribe(), leader_only=True, throttled=True),
    Job(services.computer.poll, wake=services.computer.has_work),
    Packer().job,
]
