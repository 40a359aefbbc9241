from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from games.live.lobby_socket import LobbySocket
from games.live.sockets import Socket
from games.live.table_socket import TableSocket

_CONSUMERS: dict[str, Any] = {
    r"^ws/games/(?P<game_id>[0-9A-Za-z]+)/$": TableSocket,
    r"^ws/lobby/$": LobbySocket,
    # Daphne answers an unrouted socket with status 500.
    r"": Socket,
}
_routes: list[Any] = [re_path(route, consumer.as_asgi()) for route, consumer in _CONSUMERS.items()]
sockets = URLRouter(_routes)
