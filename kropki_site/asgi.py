import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
pages = get_asgi_application()

# These import models, which need Django to be set up.
from channels.routing import ProtocolTypeRouter  # noqa: E402

from games.live.routing import sockets  # noqa: E402
from kropki_site import jobs  # noqa: E402
from kropki_site.origins import SameOriginMiddleware  # noqa: E402
from kropki_site.static_files import with_static_files  # noqa: E402

_router = ProtocolTypeRouter(
    {"http": with_static_files(pages), "websocket": SameOriginMiddleware(sockets)}
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne sends no lifespan events, so when it runs without `serve` the jobs start here.
    jobs.start()
    await _router(scope, receive, send)
