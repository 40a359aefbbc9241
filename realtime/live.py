"""The jobs that every kind of room relies on."""

from realtime import presence, sessions
from realtime.hub import hub
from realtime.relay import relay
from runtime.scheduler import Job

jobs = [
    Job(hub.heartbeat.beat),
    Job(hub.share_presence, 5, hub.heartbeat.subscribe()),
    Job(presence.tracker.run, 5, hub.heartbeat.subscribe(), leader_only=True, throttled=True),
    Job(hub.leave_if_cut_off),
    Job(sessions.find_log_outs),
    Job(sessions.check_tokens, wake=sessions.TOKENS_CHANGED.wake),
    Job(relay.sync_groups, wake=relay.groups_changed),
]
