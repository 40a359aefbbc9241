"""The leader's jobs that send alerts."""

from notifications.services import notify_many
from players import alerts
from realtime.presence import tracker
from runtime import database
from runtime.scheduler import Job

# Each may have many followers, and moves wait for the same lock.
_ARRIVALS_AT_ONCE = 50
_DRAFTS_AT_ONCE = 100


async def tell_of_arrivals() -> None:
    arrivals = tracker.arrivals
    arrived = [arrivals.popleft() for _ in range(min(len(arrivals), _ARRIVALS_AT_ONCE))]
    drafts = await database.read(alerts.arrival_drafts, arrived) if arrived else []
    for start in range(0, len(drafts), _DRAFTS_AT_ONCE):
        await database.write(notify_many, drafts[start : start + _DRAFTS_AT_ONCE])


async def tell_of_seeks() -> None:
    if await database.read(alerts.has_seeks_to_tell_of):
        await database.write(alerts.tell_of_seeks)


jobs = [
    Job(tell_of_arrivals, leader_only=True, throttled=True),
    Job(tell_of_seeks, 3, leader_only=True, throttled=True),
]
