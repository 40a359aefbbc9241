"""The leader's drawing of the lobby, which Redis holds for the other workers.

Each function raises `redis_client.UNAVAILABLE` if Redis does not answer.
"""

from games.lobby.drawing import Drawing
from runtime import redis_client

_KEY = "kropki:lobby"
# Longer than a crowded leader rests, and than the next one takes to take over.
_TTL_MS = 10_000


async def publish(drawing: Drawing) -> None:
    await redis_client.client().set(_KEY, drawing.model_dump_json(), px=_TTL_MS)


async def fetch() -> Drawing | None:
    stored = await redis_client.client().get(_KEY)
    return Drawing.model_validate_json(stored) if stored else None
