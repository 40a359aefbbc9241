"""What a request holds while it waits. Each test has one page slot for all its requests."""

import asyncio
import threading
import time
from concurrent.futures import Future
from functools import partial
from http import HTTPStatus

import pytest
from asgiref.sync import ThreadSensitiveContext

from runtime import page_slots
from runtime.bulkhead import Bulkhead, Overloaded
from runtime.computer import pool
from runtime.pacer import Pacer
from runtime.page_slots import Ticket
from runtime.process_pool import ProcessPool
from tests.support.waiting import TIMEOUT_SECONDS


def serve(*views, pacer=None):
    """Starts the views in order, for one client, and returns what each returned or raised."""
    pages = Bulkhead("test", slots=1, max_per_client=100)

    async def request(view):
        async with ThreadSensitiveContext():
            with Ticket("school", pages, pacer) as ticket:
                return await ticket.run(view)

    async def crowd():
        return await asyncio.gather(*map(request, views), return_exceptions=True)

    return asyncio.run(crowd())


@pytest.mark.parametrize(
    "wait",
    [
        partial(page_slots.sleep, page_slots.TURN_SECONDS),
        partial(page_slots.run_on_loop, asyncio.sleep, 0),
        partial(ProcessPool(1, name="test").call, int, seconds=TIMEOUT_SECONDS),
    ],
    ids=["sleep", "loop", "process pool"],
)
def test_a_wait_lets_the_next_request_run_and_then_takes_its_turn(wait):
    steps = []

    def waiting():
        wait()
        steps.append("resumed")

    def working():
        time.sleep(0.1)
        steps.append("worked")

    assert serve(waiting, working) == [None, None]
    assert steps == ["worked", "resumed"]


def test_a_brief_sleep_keeps_the_slot_and_so_the_database_connection(monkeypatch):
    monkeypatch.setattr(page_slots, "TURN_SECONDS", TIMEOUT_SECONDS)
    steps = []

    def resting():
        page_slots.sleep(0.1)
        steps.append("rested")

    serve(resting, partial(steps.append, "next"))
    assert steps == ["rested", "next"]


def test_a_view_cannot_get_a_future_to_wait_for_in_its_slot():
    [error] = serve(partial(ProcessPool(1, name="test").submit, int, seconds=TIMEOUT_SECONDS))
    assert "Use `call`" in str(error)


def test_a_request_that_a_pool_refuses_has_its_slot_again():
    full = Bulkhead("full", slots=1, max_requests=0)

    def view():
        with pytest.raises(Overloaded), page_slots.released(full):
            pass
        return page_slots.is_serving()

    assert serve(view, view) == [True, True]


def test_a_wait_inside_a_pool_s_turn_needs_no_second_turn():
    work = Bulkhead("work", slots=1)

    def view():
        with page_slots.released(work), page_slots.released(work):
            return "done"

    assert serve(view, view) == ["done", "done"]


def test_one_address_has_fifty_questions_with_the_computer_at_most(monkeypatch):
    answer, asked = Future(), threading.Semaphore(0)
    monkeypatch.setattr(pool, "submit", lambda *_: asked.release() or answer)
    ask = partial(pool.ask, "a pupil", print, 1, timeout=TIMEOUT_SECONDS)

    def ask_one_more():
        try:
            assert all(asked.acquire(timeout=TIMEOUT_SECONDS) for _ in range(50))
            ask()
        finally:
            answer.set_result("advice")

    *answers, refusal = serve(*[ask] * 50, ask_one_more)
    assert (answers, refusal.status) == (["advice"] * 50, HTTPStatus.TOO_MANY_REQUESTS)


@pytest.mark.parametrize("is_anyone_playing", [False, True])
def test_a_paced_pool_rests_between_jobs_only_while_games_are_played(
    monkeypatch, is_anyone_playing
):
    pacer, pool_slot, rests = Pacer(lambda: False), Bulkhead("pool", slots=1), []
    if is_anyone_playing:
        pacer.record_move()
    rest_after = pacer.rest_after
    monkeypatch.setattr(pacer, "rest_after", lambda _: rests.append(rest_after(0.1)) or rests[-1])

    def draw():
        with page_slots.released(pool_slot, is_paced=True):
            return time.monotonic()

    first, second = sorted(serve(draw, draw, pacer=pacer))
    assert rests[0] == pytest.approx(0.2 if is_anyone_playing else 0)
    assert second - first >= 0.9 * rests[0]
