"""Commits the commands that queue up while one transaction waits for the disk, all in the next."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Protocol

from games.play import submissions
from games.play.submissions import Receipt, Submission
from realtime.refusals import SocketRefusal
from runtime import database, metrics, timestamps
from runtime.background import spawn
from runtime.errors import Refusal

logger = logging.getLogger(__name__)

MAX_BATCH_SIZE = 64
# A transaction costs more than several moves. So when commands come faster than they are committed,
# a small batch waits a little for more. A command that finds the committer idle never waits.
_WORTHWHILE_BATCH_SIZE = 8
_GATHER_SECONDS = 0.006
# How long a command waits for a game that another connection has locked, and how often it tries.
MAX_LOCK_WAIT_MS = 3000
_LOCK_RETRY_SECONDS = 0.01
# A deadlock and a lock's timeout, which may concern just one game of a batch.
_LOCK_SQLSTATES = ("40P01", "55P03")
# The same command may succeed later: the database comes back, or an outage is refunded.
PASSING_REFUSALS = ("unavailable", "time-is-up")


class OutageTracker(Protocol):
    async def before_commit(self) -> None:
        """Records any outage that has just ended, so that no clock is judged without it."""

    def on_blocked(self, game_id: str, since: int) -> None:
        """Notes that the database did not take a command, which arrived at that moment."""

    def on_unblocked(self, game_id: str) -> None: ...


class _Queued(NamedTuple):
    submission: Submission
    future: asyncio.Future[Receipt | Refusal]
    queued_at: int
    """On the monotonic clock."""


class Committer:
    def __init__(self, outages: OutageTracker) -> None:
        self._outages = outages
        self._queues: dict[str, deque[_Queued]] = {}
        self._has_enough = asyncio.Event()
        self.is_idle = True

    @property
    def queue_ms(self) -> int:
        """How long the oldest command in hand has waited."""
        now = timestamps.monotonic_ms()
        return max((now - queue[0].queued_at for queue in self._queues.values()), default=0)

    def has_commands_for(self, game_id: str) -> bool:
        return game_id in self._queues

    def after_acknowledgement(self, game_id: str, callback: Callable[[], None]) -> None:
        """Calls back once the game's current command is answered, or at once if it has none."""
        if queue := self._queues.get(game_id):
            # The sender has been waiting on this future for longer, so it wakes first.
            queue[0].future.add_done_callback(lambda _future: callback())
        else:
            callback()

    async def submit(self, submission: Submission) -> Receipt:
        """Queues a command behind its game's others, and waits for its commit or its refusal."""
        queued = _Queued(submission, asyncio.Future(), timestamps.monotonic_ms())
        self._queues.setdefault(submission.game_id, deque()).append(queued)
        if self.is_idle:
            self.is_idle = False
            spawn(self._work())
        elif len(self._queues) >= _WORTHWHILE_BATCH_SIZE:
            self._has_enough.set()
        if isinstance(outcome := await queued.future, Refusal):
            raise outcome
        return outcome

    async def _work(self) -> None:
        try:
            while self._queues:
                batch = [queue[0] for queue in islice(self._queues.values(), MAX_BATCH_SIZE)]
                with metrics.COMMIT_SECONDS.time():
                    outcomes = await self._commit([each.submission for each in batch])
                for queued, outcome in zip(batch, outcomes, strict=True):
                    self._resolve(queued, outcome or self._give_up_on_lock(queued))
                if not any(outcomes):
                    await asyncio.sleep(_LOCK_RETRY_SECONDS)
                elif 0 < len(self._queues) < _WORTHWHILE_BATCH_SIZE:
                    await self._gather()
        finally:
            self.is_idle = True

    async def _gather(self) -> None:
        """Waits until a batch is worthwhile, or has waited long enough."""
        self._has_enough.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GATHER_SECONDS):
                await self._has_enough.wait()

    def _give_up_on_lock(self, queued: _Queued) -> Refusal | None:
        if timestamps.monotonic_ms() - queued.queued_at < MAX_LOCK_WAIT_MS:
            return None
        logger.warning("A command was refused, as game %s stays locked", queued.submission.game_id)
        return self._refuse_as_blocked(queued.submission)

    def _resolve(self, queued: _Queued, outcome: Receipt | Refusal | None) -> None:
        """Answers a game's first command, or with no outcome leaves it to be tried again."""
        game_id = queued.submission.game_id
        queue = self._queues.pop(game_id)
        if outcome:
            metrics.COMMANDS.labels(outcome.code if isinstance(outcome, Refusal) else "ack").inc()
            if isinstance(outcome, Receipt):
                self._outages.on_unblocked(game_id)
            queue.popleft()
            if not queued.future.done():
                queued.future.set_result(outcome)
        if queue:
            # At the back, so that one busy game cannot keep others waiting.
            self._queues[game_id] = queue

    async def _commit(self, batch: list[Submission]) -> list[Receipt | Refusal | None]:
        try:
            await self._outages.before_commit()
        except database.UNAVAILABLE as error:
            return self._refuse_as_unavailable(batch, error)
        try:
            return await database.write_urgently(submissions.submit_batch, batch)
        except database.UNAVAILABLE as error:
            is_about_a_lock = getattr(error.__cause__, "sqlstate", None) in _LOCK_SQLSTATES
            if len(batch) == 1 or not is_about_a_lock:
                return self._refuse_as_unavailable(batch, error)
        except Exception:
            logger.exception("A command failed")
            if len(batch) == 1:
                return [SocketRefusal("unavailable")]
        return [outcome for each in batch for outcome in await self._commit([each])]

    def _refuse_as_unavailable(
        self, batch: list[Submission], error: Exception
    ) -> list[Receipt | Refusal | None]:
        logger.warning("Commands were refused, as the database is unavailable: %s", error)
        return [self._refuse_as_blocked(each) for each in batch]

    def _refuse_as_blocked(self, submission: Submission) -> Refusal:
        self._outages.on_blocked(submission.game_id, submission.arrived)
        return SocketRefusal("unavailable")
