"""The leader's job that packs finished games: new ones, and all that earlier releases stored."""

import asyncio
import logging
from time import monotonic

from games.play import packing
from runtime import database, metrics
from runtime.scheduler import Job

logger = logging.getLogger(__name__)

PAGE_SIZE = 200
SWEEP_INTERVAL_SECONDS = 10 * 60
REPORT_INTERVAL_SECONDS = 60
# It rests so many times as long as a game took. Waiting for moves counts, so it yields to a crowd.
REST_FACTOR = 4


class _Progress:
    """Logs how far a sweep has got. One that is over before the first report logs nothing."""

    def __init__(self) -> None:
        self.packed = 0
        self._total: int | None = None
        self._due_at = monotonic() + REPORT_INTERVAL_SECONDS

    async def report(self) -> None:
        if not self.packed or monotonic() < self._due_at:
            return
        self._due_at = monotonic() + REPORT_INTERVAL_SECONDS
        if self._total is None:
            self._total = self.packed + await database.run_in_own_thread(packing.count_unpacked)
        logger.info("Packing finished games: %d of about %d.", self.packed, self._total)

    def report_end(self) -> None:
        if self._total is not None:
            logger.info("Packing finished games: %d, and done.", self.packed)


class Packer:
    """Sweeps through the games that have rows of events, a page in each run.

    It stores no progress, since what is packed drops out of the next sweep by itself.
    """

    def __init__(self) -> None:
        self.job = Job(self._run, SWEEP_INTERVAL_SECONDS, leader_only=True)
        self._after = ""
        self._progress = _Progress()

    async def _run(self) -> None:
        if not self._after:
            self._progress = _Progress()
        page = await database.read(packing.games_with_rows, self._after, PAGE_SIZE)
        for game_id in await database.read(packing.due_among, page):
            # Set first, so that no failure brings the sweep back to this game.
            self._after, began = game_id, monotonic()
            self._progress.packed += await _pack(game_id)
            await asyncio.sleep(REST_FACTOR * (monotonic() - began))
        if len(page) == PAGE_SIZE:
            self._after = page[-1]
            self.job.wake.set()
            await self._progress.report()
        else:
            self._after = ""
            self._progress.report_end()


async def _pack(game_id: str) -> bool:
    try:
        pack = await database.read(packing.prepare, game_id)
        is_packed = pack is not None and await database.write(packing.store, pack)
    except database.UNAVAILABLE:
        raise
    except Exception:
        logger.exception("Game %s could not be packed, and keeps its rows", game_id)
        metrics.PACKED_GAMES.labels("failed").inc()
        return False
    metrics.PACKED_GAMES.labels("packed").inc(is_packed)
    return is_packed
