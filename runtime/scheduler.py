"""Runs jobs again and again, each on every worker or only on the leader."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from runtime.background import log_failures, spawn

# However often it is woken, a job cannot take over the event loop.
_MIN_PAUSE_SECONDS = 0.1
_THROTTLE_FACTOR = 4
_MAX_THROTTLE_SECONDS = 3


@dataclass(frozen=True)
class Job:
    """Work that may be lost, since its next run finds it again. For the rest, see `task_queue`."""

    run: Callable[[], Awaitable[None]]
    interval_seconds: float = 1
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    """Setting it brings the next run forward."""
    leader_only: bool = False
    """Two workers may both lead for a moment, so the job must still lock what it changes."""
    throttled: bool = False
    """It rests for longer than it worked, so that moves get most of the time however slow it is."""


def start(jobs: Iterable[Job], is_leader: asyncio.Event) -> None:
    for job in jobs:
        spawn(_run_forever(job, is_leader))


async def _run_forever(job: Job, is_leader: asyncio.Event) -> None:
    while True:
        if job.leader_only:
            await is_leader.wait()
        job.wake.clear()
        began = monotonic()
        await log_failures(job.run())
        rest = min(_THROTTLE_FACTOR * (monotonic() - began), _MAX_THROTTLE_SECONDS)
        await asyncio.sleep(_MIN_PAUSE_SECONDS + (rest if job.throttled else 0))
        with suppress(TimeoutError):
            async with asyncio.timeout(job.interval_seconds - _MIN_PAUSE_SECONDS):
                await job.wake.wait()
