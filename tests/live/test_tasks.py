import asyncio

import pytest

from games.live import tasks


@pytest.mark.parametrize(("work", "rest"), [(0.01, 0.04), (0.5, 2), (60, 3)])
def test_a_costly_step_is_followed_by_a_longer_rest_up_to_a_bound(monkeypatch, work, rest):
    now, rests = [0], []

    async def step():
        now[0] += work

    async def sleep(seconds):
        rests.append(seconds)

    monkeypatch.setattr(tasks, "monotonic", lambda: now[0])
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(tasks.sparingly(step))
    assert rests == [rest]
