from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from games import instants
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


def stamped(application: Any) -> Any:
    """Notes the time before the log-in is read, so that a log-out in between closes the socket."""

    async def with_arrival(scope: dict[str, Any], receive: object, send: object) -> None:
        await application(scope | {"arrived": instants.now()}, receive, send)

    return with_arrival
