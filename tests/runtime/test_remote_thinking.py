from threading import Event, Thread

import pytest

from runtime.computer import pool, remote
from runtime.process_pool import ProcessFailed
from tests.support import services
from tests.support.waiting import TIMEOUT_SECONDS, eventually


class InThisProcess:
    def call(self, job, seconds):
        return job()


def test_a_question_is_refused_at_once_until_some_worker_has_compiled_the_search(
    settings, monkeypatch, request
):
    compiling = Event()
    compiling.set()
    monkeypatch.setattr(remote, "_is_stopping", Event())
    remote._redis.cache_clear()
    request.addfinalizer(remote._redis.cache_clear)
    with services.redis() as redis:
        settings.ROLE, settings.REDIS_URL = "web", redis.url
        thinker = Thread(target=remote._take_jobs, args=[InThisProcess(), compiling.is_set])
        thinker.start()
        try:
            with pytest.raises(ProcessFailed, match="no process is ready"):
                pool.ask("a pupil", bool, 1, timeout=TIMEOUT_SECONDS)
            compiling.clear()
            eventually(remote.has_thinker)
            assert pool.ask("a pupil", bool, 1, timeout=TIMEOUT_SECONDS) is True
        finally:
            remote.stop()
            thinker.join()
