"""Runs the computer's advice and reviews in the test's own process."""

import time
from concurrent.futures import Future

from runtime.computer import pool
from tests.support.tasks import run_tasks


def think_in_this_process(monkeypatch):
    def submit(_client, job, _seconds):
        future = Future()
        future.set_result(job(time.time() + 0.05))
        return future

    monkeypatch.setattr(pool, "submit", submit)


def reviewed(client, game_url):
    """Asks for a review, lets its tasks run, and returns the last answer."""
    started = client.post(f"{game_url}review/", {}, "application/json")
    if started.status_code != 200:
        return started
    run_tasks()
    return client.post(f"{game_url}review/", {}, "application/json")
