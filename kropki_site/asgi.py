import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
pages = get_asgi_application()

# These import models, which need Django to be set up.
from channels.routing import ProtocolTypeRouter  # noqa: E402

from games.live.routing import sockets  # noqa: E402
from kropki_site.origins import OwnOriginOnly  # noqa: E402
from kropki_site.static_files import with_static_files  # noqa: E402

application = ProtocolTypeRouter(
    {"http": with_static_files(pages), "websocket": OwnOriginOnly(sockets)}
)
