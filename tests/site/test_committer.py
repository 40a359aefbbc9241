"""How commands are put into batches. test_play.py has what a batch does."""

import asyncio

from games.live.clocks import Clocks
from games.play import commands, committer, submissions
from kropki import Colour
from tests.support.waiting import TIMEOUT_SECONDS


def test_a_lone_command_goes_at_once_and_a_small_batch_as_soon_as_it_is_worthwhile(monkeypatch):
    monkeypatch.setattr(committer, "_GATHER_SECONDS", 3600)
    monkeypatch.setattr(committer, "_WORTHWHILE_BATCH_SIZE", 3)
    batches, disk = [], asyncio.Semaphore(0)

    class SlowCommitter(committer.Committer):
        async def _commit(self, batch):
            batches.append("".join(each.game_id for each in batch))
            await disk.acquire()
            return [submissions.Receipt(1)] * len(batch)

    async def play():
        queue, sent = SlowCommitter(Clocks()), []
        for game_id in "abcd":
            command = submissions.Submission(game_id, Colour.BLUE, commands.Resign(id="1"), 0)
            sent.append(asyncio.create_task(queue.submit(command)))
            for _ in range(10):
                await asyncio.sleep(0)
            if game_id in "bd":
                disk.release()
                await sent[0]
        await asyncio.gather(*sent)

    asyncio.run(asyncio.wait_for(play(), TIMEOUT_SECONDS))
    assert batches == ["a", "bcd"]
