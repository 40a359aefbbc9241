"""Shares a few engines among the games. The question that is due soonest goes first."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

from bots.bridge.engine import Engine, EngineFault
from bots.bridge.site import CannotGoOn

logger = logging.getLogger(__name__)

# An engine that crashes as it starts must not be started again in a tight loop.
_RESTART_PAUSE_SECONDS = 0.3
# The rest is for the engine's own overhead.
_THINKING_SHARE = 0.7


@dataclass(order=True)
class _Question:
    due: float
    seconds: float = field(compare=False)
    record: Callable[[float], str] = field(compare=False)
    answer: asyncio.Future[str] = field(compare=False)


class EnginePool:
    def __init__(self, command: Sequence[str], size: int, timeout_seconds: float) -> None:
        self._command, self._size, self._timeout_seconds = command, size, timeout_seconds
        self._questions: asyncio.PriorityQueue[_Question] = asyncio.PriorityQueue()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for _ in range(self._size):
                tasks.create_task(self._work())

    async def ask(self, record: Callable[[float], str], seconds: float, patience: float) -> str:
        """Returns an engine's move, or raises `EngineFault`, or `TimeoutError` after `patience`.

        `record` is called with the time to think: `seconds`, or less if other games are waiting.
        """
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._questions.put_nowait(_Question(monotonic() + patience, seconds, record, answer))
        # On Python 3.11, `wait_for` loses a cancellation that comes together with the answer.
        async with asyncio.timeout(patience):
            return await answer

    async def _work(self) -> None:
        try:
            engine = await Engine.start(self._command)
        except OSError as error:
            raise CannotGoOn(f"Cannot start {self._command[0]}: {error.strerror}.") from None
        while True:
            try:
                await self._answer_until_fault(engine)
            finally:
                await engine.kill()
            engine = await self._restart()

    async def _answer_until_fault(self, engine: Engine) -> None:
        """A question that is given up is still waited for, so that the engine stays in step."""
        while True:
            question = await self._questions.get()
            if question.answer.done():
                continue
            try:
                record = question.record(self._seconds_for(question))
                move = await engine.ask(record, self._timeout_seconds)
            except EngineFault as fault:
                if question.answer.done():
                    logger.warning("The engine %s.", fault)
                else:
                    question.answer.set_exception(fault)
                return
            if not question.answer.done():
                question.answer.set_result(move)

    async def _restart(self) -> Engine:
        """It may be missing for a while, as when it is being built again."""
        while True:
            await asyncio.sleep(_RESTART_PAUSE_SECONDS)
            try:
                return await Engine.start(self._command)
            except OSError as error:
                logger.warning("Cannot start the engine again: %s.", error.strerror)
                await asyncio.sleep(10 * _RESTART_PAUSE_SECONDS)

    def _seconds_for(self, question: _Question) -> float:
        share = min(1, self._size / (1 + self._questions.qsize()))
        latest = min(question.due - monotonic(), self._timeout_seconds)
        return min(share * question.seconds, _THINKING_SHARE * latest)
