"""The sockets of tables, the lobby and news, and the work that keeps them up to date."""

from games.live import chats, lobby_room, table_consumer  # noqa: F401
from games.live.attendance import track_visitors
from games.live.services import clocks, computer
from realtime.hub import hub
from runtime.scheduler import Job

jobs = [
    Job(clocks.refund_local_games, 5, hub.heartbeat.subscribe()),
    Job(clocks.end_overdue_games, 5, hub.heartbeat.subscribe(), leader_only=True),
    Job(track_visitors, 5, hub.heartbeat.subscribe(), leader_only=True, throttled=True),
    Job(computer.poll, wake=computer.has_work),
]
