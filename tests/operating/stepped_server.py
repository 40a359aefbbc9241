"""The server with quick pings, and a wall clock that SIGUSR1 steps back by ten minutes."""

import os
import signal
import time

import django

from tests.support.patience import be_patient

_wall_clock, _steps = time.time, []
# Before Twisted is imported, since it keeps the function that it finds.
time.time = lambda: _wall_clock() - 600 * len(_steps)
signal.signal(signal.SIGUSR1, lambda *_: _steps.append(1))
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")

from kropki_site import server  # noqa: E402
from kropki_site.cli import main  # noqa: E402

server.PING_INTERVAL_SECONDS, server.PING_TIMEOUT_SECONDS = 1, 3.5
if __name__ == "__main__":
    django.setup()
    be_patient()
    main()
