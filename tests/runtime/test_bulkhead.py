"""Who gets the next slot, who is refused, and when a page may start."""

import asyncio
import os
from contextlib import ExitStack

import psutil
import pytest

from runtime import bulkhead, pacer, process_pool
from runtime.bulkhead import Bulkhead, Overloaded
from tests.support.waiting import eventually


def bound(slots):
    return Bulkhead("test", slots=slots, max_per_client=2, max_requests=3)


def test_a_client_past_its_share_gets_429_and_a_full_queue_503():
    work = bound(slots=1)
    with ExitStack() as stack:
        for client in "aab":
            stack.enter_context(work.admission(client))
        for client, status in (("a", 429), ("c", 503)):
            with pytest.raises(Overloaded) as raised, work.admission(client):
                pass
            assert raised.value.status == status
    with work.admission("a"):
        pass


def test_clients_take_turns_however_much_one_has_queued():
    work, order = bound(slots=1), []

    async def request(client):
        release = await work.acquire(client)
        order.append(client)
        await asyncio.sleep(0)
        release()

    async def crowd():
        await asyncio.gather(*map(request, "aaaabbc"))

    asyncio.run(crowd())
    assert "".join(order) == "abcabaa"


def test_a_long_wait_is_refused_unless_the_request_has_begun(monkeypatch):
    monkeypatch.setattr(bulkhead, "MAX_WAIT_SECONDS", 0.01)
    work = bound(slots=2)

    async def scene():
        release = await work.acquire("a")
        begun = asyncio.ensure_future(work.acquire("a", has_begun=True))
        with pytest.raises(Overloaded):
            await work.acquire("a")
        await work.acquire("b")
        assert not begun.done()
        release()
        await begun

    asyncio.run(scene())


async def starts(pace, lane):
    done, waiting = await asyncio.wait([asyncio.create_task(pace.wait_to_start(lane))], timeout=0.1)
    for task in waiting:
        task.cancel()
    return bool(done)


@pytest.mark.parametrize("is_anyone_playing", [False, True])
def test_a_lane_rests_after_heavy_work_only_while_games_are_played(monkeypatch, is_anyone_playing):
    monkeypatch.setattr(pacer, "MAX_REST_SECONDS", 3600)
    pace = pacer.Pacer(has_move_in_hand=lambda: False)
    if is_anyone_playing:
        pace.record_move()
    pace.record_finish("pages", cpu_seconds=1000)

    async def scene():
        return await starts(pace, "pages"), await starts(pace, "tables")

    assert asyncio.run(scene()) == (not is_anyone_playing, True)


def test_a_page_starts_once_the_last_has_finished_or_is_slow(monkeypatch):
    monkeypatch.setattr(pacer, "HEAD_START_SECONDS", 3600)
    pace = pacer.Pacer(has_move_in_hand=lambda: False)
    pace.record_move()

    async def scene():
        assert await starts(pace, "pages")
        assert not await starts(pace, "tables")
        pace.record_finish("pages", cpu_seconds=0)
        assert await starts(pace, "tables")
        monkeypatch.setattr(pacer, "HEAD_START_SECONDS", 0)
        assert await starts(pace, "pages")

    asyncio.run(scene())


@pytest.mark.parametrize("max_seconds", [3600, 0])
def test_a_page_yields_to_a_move_in_hand_but_not_for_ever(max_seconds):
    in_hand = [False, True, True]
    pacer.Pacer(in_hand.pop).yield_to_moves(max_seconds)
    assert in_hand == ([] if max_seconds else [False, True])


def test_an_idle_child_is_retired_and_replaced_when_needed(monkeypatch):
    monkeypatch.setattr(process_pool, "IDLE_SECONDS", 0.01)
    pool = process_pool.ProcessPool(1, name="test")
    first = pool.call(os.getpid, seconds=30)
    eventually(lambda: not psutil.pid_exists(first))
    assert pool.call(os.getpid, seconds=30) != first
