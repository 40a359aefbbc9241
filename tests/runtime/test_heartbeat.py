import asyncio

from realtime.heartbeat import Heartbeat
from realtime.workers import Cluster
from runtime import database, timestamps


def test_a_move_waits_for_an_outage_that_another_beat_is_still_writing(monkeypatch):
    recorded = []

    async def write_slowly(job, status, **options):
        await asyncio.sleep(0)
        recorded.extend(gap.ids for gap in status.gaps)
        return Cluster([], [], timestamps.now_ms(), 0, is_leader=True)

    async def recorded_before_a_move():
        heartbeat = Heartbeat(lambda: None)
        await heartbeat.beat()
        heartbeat.report_gap(["game"], timestamps.now_ms())
        under_way = asyncio.create_task(heartbeat.beat())
        await asyncio.sleep(0)
        await heartbeat.beat_if_overdue()
        assert recorded == [{"game"}]
        await under_way

    monkeypatch.setattr(database, "write_urgently", write_slowly)
    asyncio.run(recorded_before_a_move())
