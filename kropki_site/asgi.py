import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
django.setup(set_prefix=False)

# These import models, which need Django to be set up.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from games.live.services import committer  # noqa: E402
from games.signals import events_committed  # noqa: E402
from kropki_site import jobs  # noqa: E402
from kropki_site.handler import PageHandler  # noqa: E402
from kropki_site.origins import SameOriginMiddleware  # noqa: E402
from kropki_site.static_files import with_static_files  # noqa: E402
from realtime.consumer import NotFoundConsumer, routes  # noqa: E402
from runtime.pacer import Pacer  # noqa: E402

_not_found: Any = NotFoundConsumer.as_asgi()
_sockets = URLRouter([*routes, re_path("", _not_found)])
_pacer = Pacer(has_move_in_hand=lambda: not committer.is_idle)
events_committed.connect(lambda **_: _pacer.record_move(), weak=False)

_router = ProtocolTypeRouter(
    {"http": with_static_files(PageHandler(_pacer)), "websocket": SameOriginMiddleware(_sockets)}
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne sends no lifespan events, so when it runs without `serve` the jobs start here.
    jobs.start()
    await _router(scope, receive, send)
