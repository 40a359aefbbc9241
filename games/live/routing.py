from typing import Any

from django.urls import re_path

from games.live.lobby_consumer import LobbyConsumer
from games.live.table_consumer import TableConsumer
from realtime.consumer import BaseConsumer

_CONSUMERS: dict[str, Any] = {
    r"^ws/games/(?P<game_id>[0-9A-Za-z]+)/$": TableConsumer,
    r"^ws/lobby/$": LobbyConsumer,
    # Daphne answers an unrouted socket with status 500.
    r"": BaseConsumer,
}
routes: list[Any] = [re_path(route, consumer.as_asgi()) for route, consumer in _CONSUMERS.items()]
"""The last takes every address."""
