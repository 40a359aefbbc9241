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


@pytest.mark.parametrize("is_anyone_playing", [False, True])
def test_pages_rest_after_heavy_work_only_while_games_are_played(monkeypatch, is_anyone_playing):
    monkeypatch.setattr(pacer, "MAX_REST_SECONDS", 3600)
    pace = pacer.Pacer(has_move_in_hand=lambda: False)
    if is_anyone_playing:
        pace.record_move()
    pace.record_finish(cpu_seconds=1000)

    async def starts():
        done, _ = await asyncio.wait([asyncio.ensure_future(pace.wait_to_start())], timeout=0.1)
        return bool(done)

    assert asyncio.run(starts()) != is_anyone_playing


@pytest.mark.parametrize("max_yield_seconds", [3600, 0])
def test_a_page_yields_to_a_move_in_hand_but_not_for_ever(monkeypatch, max_yield_seconds):
    monkeypatch.setattr(pacer, "MAX_YIELD_SECONDS", max_yield_seconds)
    in_hand = [False, True, True]
    asyncio.run(pacer.Pacer(in_hand.pop).wait_to_start())
    assert in_hand == ([] if max_yield_seconds else [False, True])


def test_an_idle_child_is_retired_and_replaced_when_needed(monkeypatch):
    monkeypatch.setattr(process_pool, "IDLE_SECONDS", 0.01)
    pool = process_pool.ProcessPool(1, name="test")
    first = pool.call(os.getpid, seconds=30)
    eventually(lambda: not psutil.pid_exists(first))
    assert pool.call(os.getpid, seconds=30) != first
