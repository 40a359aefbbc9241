import asyncio
import sys

import pytest

from bots.bridge.engine import Engine
from bots.bridge.engine_pool import EnginePool


def test_a_question_that_is_cancelled_as_its_answer_comes_is_cancelled(monkeypatch):
    """Otherwise the bridge would outlive a SIGTERM."""

    async def race():
        async def answer_and_cancel(*_):
            asyncio.get_running_loop().call_soon(asking.cancel)
            return "aa"

        monkeypatch.setattr(Engine, "ask", answer_and_cancel)
        pool = EnginePool([sys.executable, "-c", "input()"], 1, timeout_seconds=60)
        working, asking = map(asyncio.create_task, (pool.run(), pool.ask(str, 1, patience=60)))
        with pytest.raises(asyncio.CancelledError):
            await asking
        working.cancel()
        await asyncio.wait([working])

    asyncio.run(race())
