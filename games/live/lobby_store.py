"""The leader's drawing of the lobby and its set of who is online, which Redis holds for the rest.

Each function raises `redis_client.UNAVAILABLE` if Redis does not answer.
"""

from collections.abc import Collection, Set

from games.lobby.drawing import Drawing
from runtime import redis_client

_DRAWING_KEY = "kropki:lobby"
_ONLINE_KEY, _AUTHOR_KEY = "kropki:online", "kropki:online:author"
# Longer than a crowded leader rests, and than the next one takes to take over.
_TTL_MS = 10_000


class LobbyStore:
    def __init__(self, worker_id: str) -> None:
        self._worker_id = worker_id
        self._written: frozenset[int] | None = None

    async def publish(self, drawing: Drawing, online: Set[int]) -> None:
        """Writes only the changes to the set, unless Redis has lost it or another leader wrote."""
        redis = redis_client.client()
        written, self._written = self._written, None
        author = await redis.set(_AUTHOR_KEY, self._worker_id, px=_TTL_MS, get=True)
        pipeline = redis.pipeline()
        if written is None or author != self._worker_id.encode():
            written = frozenset()
            pipeline.delete(_ONLINE_KEY)
        if left := written - online:
            pipeline.srem(_ONLINE_KEY, *left)
        if came := online - written:
            pipeline.sadd(_ONLINE_KEY, *came)
        pipeline.pexpire(_ONLINE_KEY, 2 * _TTL_MS)
        pipeline.set(_DRAWING_KEY, drawing.model_dump_json(), px=_TTL_MS)
        await pipeline.execute()
        self._written = frozenset(online)

    async def drawing(self) -> Drawing | None:
        stored = await redis_client.client().get(_DRAWING_KEY)
        return Drawing.model_validate_json(stored) if stored else None

    async def online_among(self, user_ids: Collection[int]) -> set[int]:
        if not user_ids:
            return set()
        ids = list(user_ids)
        answers = await redis_client.client().smismember(_ONLINE_KEY, ids)  # type: ignore[misc]
        return {user_id for user_id, is_online in zip(ids, answers, strict=True) if is_online}
