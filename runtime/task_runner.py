"""The leader's loop that runs durable tasks, each batch in a thread of its own."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from time import monotonic

from runtime import database
from runtime.task_dispatcher import POLL_SECONDS, Batch, Dispatcher
from runtime.task_queue import Report, tasks_committed

SURVEY_SECONDS = 5
# After the site has been down, what waited gets its chance before it expires.
GRACE_SECONDS = 60


class TaskRunner:
    def __init__(
        self,
        worker_id: str,
        is_leader: asyncio.Event,
        live_worker_ids: Callable[[], Collection[str]],
    ) -> None:
        self._is_leader, self._live_worker_ids = is_leader, live_worker_ids
        self._dispatcher = Dispatcher(worker_id)
        self._running: dict[asyncio.Future[Report], Batch] = {}
        self._wake = asyncio.Event()
        self._survey_at = 0.0

    async def run(self) -> None:
        """Every worker runs it, since one that has ceased to lead must still finish its batches."""
        self._loop, self._expires_from = asyncio.get_running_loop(), monotonic() + GRACE_SECONDS
        tasks_committed.connect(self._on_tasks_committed)
        while True:
            self._wake.clear()
            wait_seconds = await self._step()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_seconds):
                    await self._wake.wait()

    async def _step(self) -> float:
        """Returns the seconds until the next one."""
        dispatcher = self._dispatcher
        for ended in [each for each in self._running if each.done()]:
            dispatcher.finish(self._running.pop(ended), ended.result())
        if not self._is_leader.is_set():
            dispatcher.step_down()
            self._survey_at = 0
            if dispatcher.has_changes:
                await database.write(dispatcher.exchange)
            return POLL_SECONDS
        # A read first, since a claim takes SQLite's write lock.
        claims, wait_seconds = await database.read(dispatcher.plan)
        if claims or dispatcher.has_changes:
            had_changes = dispatcher.has_changes
            batches = await database.write(dispatcher.exchange, claims)
            for batch in batches:
                self._start(batch)
            if batches or had_changes:
                # More may fit, or have just been put back.
                wait_seconds = 0
        if monotonic() >= self._survey_at:
            await self._survey()
        return 0 if dispatcher.has_changes else wait_seconds

    def _start(self, batch: Batch) -> None:
        running = asyncio.ensure_future(_run(batch))
        running.add_done_callback(lambda _: self._wake.set())
        self._running[running] = batch

    async def _survey(self) -> None:
        may_expire = monotonic() >= self._expires_from
        survey = self._dispatcher.survey
        found = await database.read(survey, self._live_worker_ids(), may_expire=may_expire)
        self._dispatcher.tidy(found)
        self._survey_at = monotonic() + (POLL_SECONDS if any(found) else SURVEY_SECONDS)

    def _on_tasks_committed(self, **signal: object) -> None:
        self._loop.call_soon_threadsafe(self._wake.set)


async def _run(batch: Batch) -> Report:
    try:
        return await database.run_in_own_thread(batch.run)
    except Exception as error:
        return Report([error] * len(batch.tasks), was_served=False)
