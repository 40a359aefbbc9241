"""Commits the commands that queue up while one transaction waits for the disk, all in the next."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable

from games.play import submissions
from games.play.refusals import GameRefusal
from games.play.submissions import Receipt, Submission
from runtime import database, metrics
from runtime.background import spawn
from runtime.errors import Refusal

logger = logging.getLogger(__name__)

MAX_BATCH_SIZE = 64
_DEADLOCK_SQLSTATE = "40P01"

_ResultFuture = asyncio.Future[Receipt | Refusal]


class Committer:
    def __init__(self, before_commit: Callable[[], Awaitable[None]]) -> None:
        self._before_commit = before_commit
        self._queues: dict[str, deque[tuple[Submission, _ResultFuture]]] = {}
        self._is_working = False

    @property
    def is_idle(self) -> bool:
        return not self._is_working

    def has_commands_for(self, game_id: str) -> bool:
        return game_id in self._queues

    def after_acknowledgement(self, game_id: str, callback: Callable[[], None]) -> None:
        """Calls back once the game's current command is answered, or at once if it has none."""
        if queue := self._queues.get(game_id):
            # The sender has been waiting on this future for longer, so it wakes first.
            queue[0][1].add_done_callback(lambda _future: callback())
        else:
            callback()

    def submit(self, submission: Submission) -> _ResultFuture:
        """Queues a command behind its game's others. The future resolves after the commit."""
        future: _ResultFuture = asyncio.get_running_loop().create_future()
        self._queues.setdefault(submission.game_id, deque()).append((submission, future))
        if not self._is_working:
            self._is_working = True
            spawn(self._work())
        return future

    async def _work(self) -> None:
        try:
            while self._queues:
                game_ids = list(self._queues)[:MAX_BATCH_SIZE]
                batch = [self._queues[game_id][0] for game_id in game_ids]
                with metrics.COMMIT_SECONDS.time():
                    outcomes = await self._commit([submission for submission, _ in batch])
                for game_id, outcome in zip(game_ids, outcomes, strict=True):
                    self._resolve(game_id, outcome)
        finally:
            self._is_working = False

    def _resolve(self, game_id: str, outcome: Receipt | Refusal) -> None:
        metrics.COMMANDS.labels(outcome.code if isinstance(outcome, Refusal) else "ack").inc()
        queue = self._queues.pop(game_id)
        _, future = queue.popleft()
        if queue:
            # At the back, so that one busy game cannot keep others waiting.
            self._queues[game_id] = queue
        if not future.done():
            future.set_result(outcome)

    async def _commit(self, batch: list[Submission]) -> list[Receipt | Refusal]:
        try:
            await self._before_commit()
            return await database.write(submissions.submit_batch, batch)
        except database.UNAVAILABLE as error:
            logger.warning("Commands were refused, as the database is unavailable: %s", error)
            is_worth_splitting = getattr(error.__cause__, "sqlstate", None) == _DEADLOCK_SQLSTATE
        except Exception:
            logger.exception("A command failed")
            is_worth_splitting = True
        if is_worth_splitting and len(batch) > 1:
            return [outcome for each in batch for outcome in await self._commit([each])]
        return [GameRefusal("unavailable") for _ in batch]
