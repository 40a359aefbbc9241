import asyncio

from runtime import scheduler
from runtime.scheduler import Job


def run(scenario):
    asyncio.run(asyncio.wait_for(scenario(), 15))


def reporting(name, runs, **options):
    return Job(lambda: runs.put(name), **{"interval_seconds": 3600, **options})


def test_a_job_for_the_leader_waits_until_this_worker_leads():
    async def scenario():
        runs, is_leader = asyncio.Queue(), asyncio.Event()
        everywhere = reporting("every worker", runs)
        scheduler.start([reporting("leader", runs, leader_only=True), everywhere], is_leader)
        assert await runs.get() == "every worker"
        everywhere.wake.set()
        assert await runs.get() == "every worker"
        is_leader.set()
        assert await runs.get() == "leader"

    run(scenario)


def test_a_job_that_fails_is_logged_and_runs_again(caplog):
    async def scenario():
        runs = asyncio.Queue()

        async def fail():
            await runs.put("ran")
            raise LookupError

        scheduler.start([Job(fail, interval_seconds=0.1)], asyncio.Event())
        assert [await runs.get(), await runs.get()] == ["ran", "ran"]

    run(scenario)
    assert "LookupError" in caplog.text
