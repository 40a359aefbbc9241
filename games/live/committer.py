"""Commits the commands that queue up while one transaction waits for the disk, all in the next."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable

from games.live import database, metrics
from games.live.tasks import spawn
from games.refusals import Refusal
from games.services import play
from games.services.play import Receipt, Submission

logger = logging.getLogger(__name__)

LARGEST_BATCH = 64
_DEADLOCK = "40P01"

_Answer = asyncio.Future[Receipt | Refusal]


class Committer:
    def __init__(self, before_judging: Callable[[], Awaitable[None]]) -> None:
        self._before_judging = before_judging
        self._queues: dict[str, deque[tuple[Submission, _Answer]]] = {}
        self._is_working = False

    @property
    def is_idle(self) -> bool:
        return not self._is_working

    def has_commands_for(self, game_id: str) -> bool:
        return game_id in self._queues

    def submit(self, submission: Submission) -> _Answer:
        """The answer comes only after the commit. A game's commands keep their order."""
        answer: _Answer = asyncio.get_running_loop().create_future()
        self._queues.setdefault(submission.game_id, deque()).append((submission, answer))
        if not self._is_working:
            self._is_working = True
            spawn(self._work())
        return answer

    async def _work(self) -> None:
        try:
            while self._queues:
                game_ids = list(self._queues)[:LARGEST_BATCH]
                batch = [self._queues[game_id][0] for game_id in game_ids]
                with metrics.COMMIT_SECONDS.time():
                    outcomes = await self._commit([submission for submission, _ in batch])
                for game_id, outcome in zip(game_ids, outcomes, strict=True):
                    self._settle(game_id, outcome)
        finally:
            self._is_working = False

    def _settle(self, game_id: str, outcome: Receipt | Refusal) -> None:
        metrics.COMMANDS.labels(outcome.reason if isinstance(outcome, Refusal) else "ack").inc()
        queue = self._queues.pop(game_id)
        _, answer = queue.popleft()
        if queue:
            # At the back, so that one busy game cannot keep others waiting.
            self._queues[game_id] = queue
        if not answer.done():
            answer.set_result(outcome)

    async def _commit(self, batch: list[Submission]) -> list[Receipt | Refusal]:
        try:
            await self._before_judging()
            return await database.write(play.submit_together, batch)
        except database.UNAVAILABLE as error:
            logger.warning("Commands were refused, as the database is unavailable: %s", error)
            is_worth_splitting = getattr(error.__cause__, "sqlstate", None) == _DEADLOCK
        except Exception:
            logger.exception("A command failed")
            is_worth_splitting = True
        if is_worth_splitting and len(batch) > 1:
            return [outcome for each in batch for outcome in await self._commit([each])]
        return [Refusal.because("unavailable") for _ in batch]
